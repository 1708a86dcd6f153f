import { posix } from 'node:path'
import { promisify } from 'node:util'
import yauzl from 'yauzl'
import { messageOf } from '../../core/error.ts'
import { formatBytes } from '../../core/format-bytes.ts'
import { isSkip, skip } from '../skipped.ts'

/** The parts of a zip-based file that can hold text. Names are matched without regard to case. */
export class Archive {
  readonly #parts = new Map<string, Buffer>()

  /** Unpacks everything and counts the bytes that come out, since declared sizes can lie. */
  static async open(bytes: Buffer, limit: number): Promise<Archive> {
    const archive = new Archive()
    try {
      await archive.#unpack(bytes, limit)
    } catch (error) {
      if (isSkip(error)) throw error
      throw skip('corrupt', `The file is damaged or incomplete: ${messageOf(error)}`, error)
    }
    return archive
  }

  get(name: string): Buffer | undefined {
    return this.#parts.get(name.toLowerCase())
  }

  require(name: string | undefined): Buffer {
    const part = name === undefined ? undefined : this.get(name)
    if (!part) throw skip('corrupt', `The file is incomplete: it lacks ${name ?? 'a part'}.`)
    return part
  }

  async #unpack(bytes: Buffer, limit: number): Promise<void> {
    const open = promisify<Buffer, yauzl.Options, yauzl.ZipFile>(yauzl.fromBuffer)
    const zip = await open(bytes, { validateEntrySizes: false })
    const entries = await new Promise<yauzl.Entry[]>((resolve, reject) => {
      const found: yauzl.Entry[] = []
      zip.on('entry', (entry: yauzl.Entry) => found.push(entry))
      zip.on('end', () => resolve(found)).on('error', reject)
    })
    const checkSize = (size: number): void => {
      if (size <= limit) return
      throw skip(
        'too-large',
        `The file unpacks to over ${formatBytes(limit)}. Split it, or raise unpackedBytes.`,
      )
    }
    checkSize(entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0))

    const openEntry = promisify<yauzl.Entry, NodeJS.ReadableStream>(zip.openReadStream.bind(zip))
    let unpacked = 0
    for (const entry of entries) {
      if (entry.isEncrypted()) throw passwordProtected()
      const isMedia = /\.(png|jpe?g|gif|tiff?|[ew]mf|mp[34]|wav|[ot]tf|woff2?|bin)$/i.test(
        entry.fileName,
      )
      const chunks: Buffer[] = []
      for await (const chunk of await openEntry(entry)) {
        checkSize((unpacked += chunk.length))
        if (!isMedia) chunks.push(chunk as Buffer)
      }
      this.#parts.set(entry.fileName.toLowerCase(), Buffer.concat(chunks))
    }
  }
}

export function passwordProtected(): Error {
  return skip('password-protected', 'The file needs a password. Save a copy without one.')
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
