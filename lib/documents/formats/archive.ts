import { posix } from 'node:path'
import * as zlib from 'node:zlib'
import { damaged, isSkip, passwordProtected, skip } from '../skipped.ts'
import type { Element } from './markup.ts'
import type { Unpacking } from './unpacking.ts'
import { parseXml } from './xml.ts'

interface Entry {
  name: string
  isEncrypted: boolean
  method: number
  checksum: number
  size: number
  packedSize: number
  /** Where its own header starts. */
  start: number
}

/** A zip-based file. A part is unpacked when it is asked for, by its name in any case. */
export class Archive {
  readonly #bytes: Buffer
  readonly #entries: Map<string, Entry>
  readonly #unpacking: Unpacking

  constructor(bytes: Buffer, unpacking: Unpacking) {
    const entries = orDamaged(() => entriesOf(bytes))
    unpacking.expect(entries.reduce((sum, { size }) => sum + size, 0))
    if (entries.some(({ isEncrypted }) => isEncrypted)) throw passwordProtected()
    this.#bytes = bytes
    this.#entries = new Map(entries.map((entry) => [entry.name.toLowerCase(), entry]))
    this.#unpacking = unpacking
  }

  has(name: string): boolean {
    return this.#entries.has(name.toLowerCase())
  }

  get(name: string | undefined): Buffer | undefined {
    const entry = this.#entries.get(name?.toLowerCase() ?? '')
    return entry && orDamaged(() => checked(entry, this.#unpack(entry)))
  }

  require(name: string | undefined): Buffer {
    const part = this.get(name)
    if (!part) throw skip('corrupt', `The file is incomplete: it lacks ${name ?? 'a part'}.`)
    return part
  }

  /** A part that may be missing, parsed. */
  xml(name: string | undefined): Element {
    return parseXml(this.get(name) ?? '')
  }

  #unpack({ name, method, packedSize, start }: Entry): Buffer {
    const header = this.#bytes.subarray(start)
    if (header.readUInt32LE() !== 0x04034b50) throw new Error(`${name} is not where it is listed`)
    const packed = header
      .subarray(30 + header.readUInt16LE(26) + header.readUInt16LE(28))
      .subarray(0, packedSize)
    if (method === 8) return this.#unpacking.inflate(packed, zlib.inflateRawSync)
    if (method !== 0) throw new Error(`${name} is packed by the unknown method ${method}`)
    this.#unpacking.spend(packed.length)
    return packed
  }
}

/** Damaged data often still unpacks, to other text. Some writers leave the checksum at 0. */
function checked({ name, checksum }: Entry, content: Buffer): Buffer {
  // Node has crc32 from 20.15 on.
  if (checksum !== 0 && 'crc32' in zlib && zlib.crc32(content) !== checksum)
    throw new Error(`${name} does not match its checksum`)
  return content
}

/** The directory at the end of a zip file. Numbers too large for it stand in Zip64 records. */
function entriesOf(bytes: Buffer): Entry[] {
  const end = bytes.lastIndexOf('PK\x05\x06')
  if (end < 0) throw new Error('its list of contents is missing')
  const large = (at: number): number => Number(bytes.readBigUInt64LE(at))
  const isZip64 = end >= 20 && bytes.readUInt32LE(end - 20) === 0x07064b50
  const entries: Entry[] = []
  let at = isZip64 ? large(large(end - 12) + 48) : bytes.readUInt32LE(end + 16)
  while (bytes.readUInt32LE(at) === 0x02014b50) {
    const nameEnd = at + 46 + bytes.readUInt16LE(at + 28)
    const extrasEnd = nameEnd + bytes.readUInt16LE(at + 30)
    let extra = nameEnd
    while (extra < extrasEnd && bytes.readUInt16LE(extra) !== 1)
      extra += 4 + bytes.readUInt16LE(extra + 2)
    const field = (offset: number): number => {
      const value = bytes.readUInt32LE(at + offset)
      return value === 0xffffffff ? large((extra += 8) - 4) : value
    }
    entries.push({
      name: bytes.toString('utf8', at + 46, nameEnd).replaceAll('\\', '/'),
      isEncrypted: Boolean(bytes.readUInt8(at + 8) & 1),
      method: bytes.readUInt16LE(at + 10),
      checksum: bytes.readUInt32LE(at + 16),
      size: field(24),
      packedSize: field(20),
      start: field(42),
    })
    at = extrasEnd + bytes.readUInt16LE(at + 32)
  }
  if (at < end && bytes.toString('latin1', at, at + 2) !== 'PK')
    throw new Error('its list of contents is cut short')
  return entries
}

function orDamaged<Result>(read: () => Result): Result {
  try {
    return read()
  } catch (error) {
    throw isSkip(error) ? error : damaged(error)
  }
}

/** The name of the part that `link`, found in the part `from`, points to. */
export function resolveLink(from: string, link: string): string {
  const target = link.replace(/#.*/, '')
  const path = posix.resolve('/', posix.dirname(from), target).slice(1)
  try {
    return decodeURIComponent(path)
  } catch {
    return path
  }
}
