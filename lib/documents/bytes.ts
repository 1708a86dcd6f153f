// The source viewer runs this in the browser too, so it imports nothing from Node.

/** Bytes that are read a range at a time, so they need not all be in memory. A buffer is one kind. */
export interface Bytes<Range extends Uint8Array = Buffer> {
  readonly length: number
  subarray(start?: number, end?: number): Range
}

/** The text of a slice this long is still small enough for V8 to collect at once. */
export const sliceBytes = 32 * 1024

export function* slicesOf<Range extends Uint8Array>(bytes: Bytes<Range>): Generator<Range> {
  for (let at = 0; at < bytes.length; at += sliceBytes) yield bytes.subarray(at, at + sliceBytes)
}
