import type { Json, JsonObject } from '../core/json.ts'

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
  /** The numbers of all the pieces that it uses. */
  pieces: readonly number[]
  /** The value itself, if it cannot change. Freezing an object promises that for all that is in it. */
  constant?: Json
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
    const used = new Set(this.#latest.pieces)
    for (const [text, number] of this.#pieces) {
      if (used.has(number)) continue
      this.#pieces.delete(text)
      changes.set(prefix + number, null)
    }
    return { text: this.#latest.text, changes }
  }

  /** `before` is what stood in the same place last time. */
  #pack(value: Json = null, before?: Packed): Packed {
    if (before?.constant === value) return before
    if (typeof value !== 'object' || value === null) {
      return this.#setAside({ text: JSON.stringify(value), pieces: [], constant: value })
    }
    const isArray = Array.isArray(value)
    const labels = isArray ? tagsOf(value) : Object.keys(value)
    const values = isArray ? grouped(value) : Object.values(value)
    if (!isArray && values.includes(undefined!)) return this.#pack(withoutUndefined(value), before)

    const earlier = before?.children ?? []
    let children: Packed[] | undefined
    for (let index = 0; index < values.length; index++) {
      const child = this.#pack(values[index], earlier[index])
      if (child !== earlier[index]) children ??= earlier.slice(0, index)
      children?.push(child)
    }
    if (!children && values.length === earlier.length && isSame(labels, before?.labels))
      return before!

    children ??= earlier.slice(0, values.length)
    const texts = children.map(({ text }) => text)
    const text = isArray
      ? `[${[...labels, ...texts].join()}]`
      : `{${labels.map((key, index) => `${JSON.stringify(key)}:${texts[index]}`).join()}}`
    const constant = Object.isFrozen(value) ? value : undefined
    const pieces = children.flatMap((child) => child.pieces)
    return this.#setAside({ text, pieces, labels, children, constant })
  }

  #setAside(packed: Packed): Packed {
    const { text, pieces } = packed
    if (text.length < pieceSize) return packed
    let piece = this.#pieces.get(text)
    if (piece === undefined) {
      this.#pieces.set(text, (piece = this.#nextNumber++))
      this.#changes.set(prefix + piece, text)
    }
    return { ...packed, text: `[${reference},${piece}]`, pieces: [...pieces, piece] }
  }
}

function tagsOf(array: Json[]): number[] {
  return [array.length > groupSize ? groups : items]
}

function withoutUndefined(value: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(value).filter(([, field]) => field !== undefined))
}

/** Groups are cut at fixed positions, so appending to an array changes only its last group. */
function grouped(array: Json[]): Json[] {
  if (array.length <= groupSize) return array
  let size = groupSize
  while (size * groupSize < array.length) size *= groupSize
  const count = Math.ceil(array.length / size)
  return Array.from({ length: count }, (_, index) => array.slice(index * size, (index + 1) * size))
}

function isSame(now: readonly unknown[], before?: readonly unknown[]): boolean {
  return now.length === before?.length && now.every((item, index) => item === before[index])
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
