import type { Json } from '../core/json.ts'

// In packed JSON every array starts with a tag, so no value can be mistaken for a reference.
const [items, groups, reference] = [0, 1, 2]
const pieceSize = 1024
const groupSize = 16
const prefix = 'piece:'

export interface PackedCheckpoint {
  text: string
  /** Pieces to store, and with null, pieces that are no longer used. */
  changes: Map<string, string | null>
}

/** A value of a checkpoint, as it was packed. */
interface Packed {
  /** Its packed JSON, or a reference to the piece that holds that. */
  text: string
  piece?: number
  /** The value itself, unless it has children. */
  leaf?: Json
  /** The keys of an object, or the tag of an array. */
  labels?: readonly (string | number)[]
  children?: readonly Packed[]
}

/**
 * Splits a run's checkpoints into pieces and stores each piece once, so that a long history is
 * not written again at every step. What is as it was in the last checkpoint is not even serialised.
 */
export class CheckpointPacker {
  /** The number of each piece of the latest checkpoint, by its text. */
  readonly #pieces = new Map<string, number>()
  #nextNumber = 0
  #latest: Packed | undefined
  #changes: PackedCheckpoint['changes'] = new Map()

  constructor(storedValues: ReadonlyMap<string, string>) {
    for (const [name, text] of storedValues) {
      if (!name.startsWith(prefix)) continue
      const number = Number(name.slice(prefix.length))
      this.#pieces.set(text, number)
      this.#nextNumber = Math.max(this.#nextNumber, number + 1)
    }
  }

  pack(checkpoint: Json): PackedCheckpoint {
    const changes = (this.#changes = new Map())
    this.#latest = this.#pack(checkpoint, this.#latest)
    const used = addPieces(this.#latest, new Set())
    for (const [text, number] of this.#pieces) {
      if (used.has(number)) continue
      this.#pieces.delete(text)
      changes.set(prefix + number, null)
    }
    return { text: this.#latest.text, changes }
  }

  /** `before` is what stood in the same place last time. */
  #pack(value: Json = null, before?: Packed): Packed {
    if (typeof value !== 'object' || value === null) {
      return before?.leaf === value ? before : this.#setAside(JSON.stringify(value), { leaf: value })
    }
    const isArray = Array.isArray(value)
    const keys = isArray ? [] : Object.keys(value).filter((key) => value[key] !== undefined)
    const labels = isArray ? [value.length > groupSize ? groups : items] : keys
    const children = (isArray ? grouped(value) : keys.map((key) => value[key])).map(
      (child, index) => this.#pack(child, before?.children?.[index]),
    )
    if (before && isSame(labels, before.labels) && isSame(children, before.children)) return before

    const texts = children.map(({ text }) => text)
    const text = isArray
      ? `[${[...labels, ...texts].join()}]`
      : `{${keys.map((key, index) => `${JSON.stringify(key)}:${texts[index]}`).join()}}`
    return this.#setAside(text, { labels, children })
  }

  #setAside(text: string, content: Omit<Packed, 'text'>): Packed {
    if (text.length < pieceSize) return { text, ...content }
    let piece = this.#pieces.get(text)
    if (piece === undefined) {
      this.#pieces.set(text, (piece = this.#nextNumber++))
      this.#changes.set(prefix + piece, text)
    }
    return { text: `[${reference},${piece}]`, piece, ...content }
  }
}

/** Groups are cut at fixed positions, so appending to an array changes only its last group. */
function grouped(array: Json[]): Json[] {
  if (array.length <= groupSize) return array
  let size = groupSize
  while (size * groupSize < array.length) size *= groupSize
  const count = Math.ceil(array.length / size)
  return Array.from({ length: count }, (_, index) => array.slice(index * size, (index + 1) * size))
}

function isSame<T>(now: readonly T[], before?: readonly T[]): boolean {
  return now.length === before?.length && now.every((item, index) => item === before[index])
}

function addPieces({ piece, children = [] }: Packed, used: Set<number>): Set<number> {
  if (piece !== undefined) used.add(piece)
  for (const child of children) addPieces(child, used)
  return used
}

export function unpackCheckpoint(text: string, storedValues: ReadonlyMap<string, string>): Json {
  return JSON.parse(text, (_key, value: Json) => {
    if (!Array.isArray(value)) return value
    const [tag, ...rest] = value
    if (tag === items) return rest
    if (tag === groups) return (rest as Json[][]).flat()
    const piece = storedValues.get(`${prefix}${rest[0]}`)
    if (piece === undefined) throw new Error(`Piece ${rest[0]} of the checkpoint is missing.`)
    return unpackCheckpoint(piece, storedValues)
  })
}
