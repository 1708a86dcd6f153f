import { damaged } from '../skipped.ts'
import type { Unpacking } from './unpacking.ts'

/** A folder in the container of Office 97-2003 and Outlook. Names are matched in any case. */
export interface Storage {
  /** In lower case. */
  names: string[]
  stream(name: string): Buffer | undefined
  storage(name: string): Storage | undefined
}

const signature = Buffer.from('d0cf11e0a1b11ae1', 'hex')
const entryBytes = 128
const smallSectorBytes = 64
/** Sector numbers from here up are marks, such as the end of a chain. */
const firstMark = 0xfffffffa

export function isCompoundFile(bytes: Buffer): boolean {
  return signature.equals(bytes.subarray(0, 8))
}

/** Streams are put together when they are asked for, and counted: many can share their sectors. */
export function openCompoundFile(bytes: Buffer, unpacking: Unpacking): Storage {
  const sectorBytes = bytes.length < 512 ? 0 : 2 ** bytes.readUInt16LE(30)
  if (sectorBytes !== 512 && sectorBytes !== 4096) throw damaged('its header is not valid')
  const sectors = bytes.subarray(sectorBytes)
  const table = allocationTable(bytes, sectorBytes)
  const large = (start: number, size?: number): Buffer =>
    follow(sectors, sectorBytes, table, start, size)

  const directory = large(bytes.readUInt32LE(48))
  const entryAt = (id: number): Buffer => directory.subarray(id * entryBytes, (id + 1) * entryBytes)
  if (directory.length < entryBytes) throw damaged('it has no directory')
  const smallTable = large(bytes.readUInt32LE(60))
  const smallSectors = large(directory.readUInt32LE(116))

  const contentOf = (entry: Buffer): Buffer => {
    const [start, size] = [entry.readUInt32LE(116), entry.readUInt32LE(120)]
    const isSmall = size < bytes.readUInt32LE(56)
    const content = isSmall
      ? follow(smallSectors, smallSectorBytes, smallTable, start, size)
      : large(start, size)
    unpacking.spend(content.length)
    return content
  }

  const storageOf = (folder: Buffer): Storage => {
    const entries = new Map<string, Buffer>()
    // A set visits what is added while it is walked, and each entry only once.
    const ids = new Set([folder.readUInt32LE(76)])
    for (const id of ids) {
      const entry = entryAt(id)
      if (entry.length < entryBytes) continue
      const name = entry.toString(
        'utf16le',
        0,
        Math.max(0, Math.min(64, entry.readUInt16LE(64)) - 2),
      )
      entries.set(name.toLowerCase(), entry)
      ids.add(entry.readUInt32LE(68)).add(entry.readUInt32LE(72))
    }
    const open = <Result>(
      name: string,
      type: number,
      read: (entry: Buffer) => Result,
    ): Result | undefined => {
      const entry = entries.get(name.toLowerCase())
      return entry?.[66] === type ? read(entry) : undefined
    }
    return {
      names: [...entries.keys()].sort(),
      stream: (name) => open(name, 2, contentOf),
      storage: (name) => open(name, 1, storageOf),
    }
  }
  return storageOf(entryAt(0))
}

/** For each sector, the number of the next one in its stream. */
function allocationTable(bytes: Buffer, sectorBytes: number): Buffer {
  const sectorAt = (id: number): Buffer =>
    bytes.subarray((id + 1) * sectorBytes, (id + 2) * sectorBytes)
  const ids = new Set<number>()
  const seen = new Set<number>()
  let list = bytes.subarray(76, 512)
  for (let next = bytes.readUInt32LE(68); ;) {
    for (let at = 0; at + 4 <= list.length; at += 4) ids.add(list.readUInt32LE(at))
    const sector = sectorAt(next)
    if (sector.length < sectorBytes || seen.has(next)) return Buffer.concat([...ids].map(sectorAt))
    seen.add(next)
    list = sector.subarray(0, -4)
    next = sector.readUInt32LE(sectorBytes - 4)
  }
}

function follow(
  sectors: Buffer,
  sectorBytes: number,
  table: Buffer,
  start: number,
  size?: number,
): Buffer {
  const pieces: Buffer[] = []
  let length = 0
  for (
    let id = start;
    id < firstMark && length < (size ?? Infinity);
    id = table.readUInt32LE(id * 4)
  ) {
    const piece = sectors.subarray(id * sectorBytes, (id + 1) * sectorBytes)
    length += piece.length
    const isLost = piece.length === 0 || (id + 1) * 4 > table.length
    if (isLost || length > sectors.length)
      throw damaged('a stream is cut short or runs in a circle')
    pieces.push(piece)
  }
  if (length < (size ?? 0)) throw damaged('a stream is cut short')
  return Buffer.concat(pieces, size ?? length)
}
