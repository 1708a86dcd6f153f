/** Reads little-endian fields one after the other. Reading past the end throws. */
export class Cursor {
  readonly #bytes: Buffer
  at: number

  constructor(bytes: Buffer, at = 0) {
    this.#bytes = bytes
    this.at = at
  }

  get left(): number {
    return this.#bytes.length - this.at
  }

  byte(): number {
    return this.#bytes.readUInt8(this.at++)
  }

  word(): number {
    return this.#bytes.readUInt16LE((this.at += 2) - 2)
  }

  long(): number {
    return this.#bytes.readUInt32LE((this.at += 4) - 4)
  }

  bytes(count: number): Buffer {
    if (count < 0 || count > this.left) throw new RangeError('a record is cut short')
    return this.#bytes.subarray(this.at, (this.at += count))
  }

  /** UTF-16 text of this many characters. */
  text(length: number): string {
    return this.bytes(length * 2).toString('utf16le')
  }
}

export function beforeNul(text: string): string {
  return text.split('\0', 1)[0] ?? ''
}
