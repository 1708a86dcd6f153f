// The source viewer runs this in the browser too, so it imports nothing from Node.

/** Bytes that are read a range at a time, so they need not all be in memory. */
export interface Ranges<Range extends Uint8Array = Uint8Array> {
  readonly length: number
  subarray(start?: number, end?: number): Range
}

/** What a reader is given: a file on disk, or a buffer. */
export interface Bytes extends Ranges<Buffer> {
  /** Fills `target` as far as the bytes reach, and gives their number. */
  copy(target: Uint8Array, targetStart: number, start: number): number
}

/** The text of a slice this long is still small enough for V8 to collect at once. */
export const sliceBytes = 32 * 1024

export function* slicesOf<Range extends Uint8Array>(bytes: Ranges<Range>): Generator<Range> {
  for (let at = 0; at < bytes.length; at += sliceBytes) yield bytes.subarray(at, at + sliceBytes)
}
