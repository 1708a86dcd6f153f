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

/**
 * Splits a run's checkpoints into pieces and stores each piece once, so that a long history is
 * not written again at every step.
 */
export class CheckpointPacker {
  /** The number of each piece of the latest checkpoint, by its text. */
  #pieces = new Map<string, number>()
  #nextNumber = 0

  constructor(storedValues: ReadonlyMap<string, string>) {
    for (const [name, text] of storedValues) {
      if (!name.startsWith(prefix)) continue
      const number = Number(name.slice(prefix.length))
      this.#pieces.set(text, number)
      this.#nextNumber = Math.max(this.#nextNumber, number + 1)
    }
  }

  pack(checkpoint: Json): PackedCheckpoint {
    const used = new Map<string, number>()
    const changes = new Map<string, string | null>()
    const text = packValue(checkpoint, (piece) => {
      if (piece.length < pieceSize) return piece
      let number = used.get(piece) ?? this.#pieces.get(piece)
      if (number === undefined) changes.set(prefix + (number = this.#nextNumber++), piece)
      used.set(piece, number)
      return `[${reference},${number}]`
    })
    for (const [piece, number] of this.#pieces) {
      if (!used.has(piece)) changes.set(prefix + number, null)
    }
    this.#pieces = used
    return { text, changes }
  }
}

function packValue(value: Json | undefined, setAside: (text: string) => string): string {
  if (typeof value !== 'object' || value === null) return setAside(JSON.stringify(value ?? null))
  if (!Array.isArray(value)) {
    const fields = Object.entries(value)
      .filter(([, field]) => field !== undefined)
      .map(([key, field]) => `${JSON.stringify(key)}:${packValue(field, setAside)}`)
    return setAside(`{${fields.join()}}`)
  }
  if (value.length <= groupSize) {
    return setAside(`[${[items, ...value.map((item) => packValue(item, setAside))].join()}]`)
  }
  // Groups are cut at fixed positions, so appending to an array changes only its last group.
  let size = groupSize
  while (size * groupSize < value.length) size *= groupSize
  const packed: string[] = []
  for (let start = 0; start < value.length; start += size) {
    packed.push(packValue(value.slice(start, start + size), setAside))
  }
  return setAside(`[${groups},${packed.join()}]`)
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
