import { randomUUID } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import { IncomingFile } from '../chat/uploads/incoming-file.ts'
import { isRecord } from '../core/json.ts'
import { bodyTooLarge, type Chunks } from './read-body.ts'
import { Refusal } from './refusal.ts'
import type { Call } from './resource.ts'

/** Up to this length, base64 stays in the JSON. */
const longestInline = 64 * 1024
/** No start of a file is longer, so this much is held back in case a chunk ends inside one. */
const longestStart = 300

/**
 * Takes large base64 strings out of a JSON body as it arrives, and decodes them to disk. The JSON
 * keeps a short token in the place of each. Always `discard` it.
 */
export class InlineFiles {
  readonly #call: Call
  readonly #start: RegExp
  readonly #files = new Map<string, IncomingFile>()
  /** The JSON's bytes that have not been passed on, one character each. */
  #text = ''
  #inBase64 = false
  #file: IncomingFile | undefined

  /** `start` matches the JSON up to the first digit of a file. */
  constructor(call: Call, start: RegExp) {
    this.#call = call
    this.#start = start
  }

  async *extractFrom(chunks: Chunks): Chunks {
    for await (const chunk of chunks) {
      this.#text += Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length).toString('latin1')
      for (let json; (json = this.#inBase64 ? await this.#readDigits() : this.#readJson());) {
        yield Buffer.from(json, 'latin1')
      }
    }
    yield Buffer.from(this.#text, 'latin1')
  }

  /** The file behind a string's digits: the one that was taken out, or a new one made from them. */
  async fileOf(digits: string): Promise<IncomingFile> {
    const known = this.#files.get(digits)
    if (known) return known
    const file = this.#newFile()
    await file.write(decode(digits))
    return file
  }

  /** Puts back the strings that are still tokens: they were no attachments, but plain data. */
  async restoreIn(json: unknown): Promise<void> {
    if (this.#files.size === 0) return
    const { limits, hold } = this.#call
    let restored = 0
    const visit = async (value: unknown): Promise<void> => {
      if (!isRecord(value) && !Array.isArray(value)) return
      for (const [key, field] of Object.entries(value)) {
        const token = typeof field === 'string' ? field.slice(field.lastIndexOf(',') + 1) : ''
        const file = this.#files.get(token)
        if (typeof field === 'object') await visit(field)
        if (!file) continue
        if ((restored += (file.size * 4) / 3) > limits.bodyBytes)
          throw bodyTooLarge(limits.bodyBytes)
        hold.take(Math.ceil((file.size * 4) / 3))
        const text = String(field).slice(0, -token.length) + (await readFile(file.path, 'base64'))
        Object.assign(value, { [key]: text })
      }
    }
    await visit(json)
  }

  async discard(): Promise<void> {
    await Promise.all([...this.#files.values()].map((file) => file.discard()))
  }

  #readJson(): string {
    const start = this.#start.exec(this.#text)
    // More of an optional prefix may be in the next chunk.
    const isWhole = start && this.#text.length - start.index >= longestStart
    this.#inBase64 = Boolean(isWhole)
    if (isWhole) return this.#take(start.index + start[0].length)
    return this.#take(Math.max(0, this.#text.length - longestStart))
  }

  async #readDigits(): Promise<string> {
    const end = this.#text.indexOf('"')
    if (!this.#file && (end < 0 ? this.#text.length : end) <= longestInline) {
      this.#inBase64 = end < 0
      return this.#take(end + 1)
    }
    const file = (this.#file ??= this.#newFile())
    // An escape that the chunk has cut in two waits for its end, as do digits short of a group.
    const cut = end < 0 ? this.#text.slice(-6).search(/\\(u[\da-f]{0,3})?$/i) : -1
    const length = cut < 0 ? this.#text.length : Math.max(0, this.#text.length - 6) + cut
    const digits = unescape(this.#take(end < 0 ? length : end))
    const whole = end < 0 ? digits.length - (digits.length % 4) : digits.length
    await file.write(decode(digits.slice(0, whole)))
    this.#text = digits.slice(whole) + this.#text
    if (end < 0) return ''

    await file.close()
    this.#inBase64 = false
    this.#file = undefined
    return [...this.#files.keys()].at(-1) ?? ''
  }

  #newFile(): IncomingFile {
    const { attachments, uploadBytes } = this.#call.limits
    if (this.#files.size >= attachments) {
      const message = `The request holds more than ${attachments} files. Send fewer.`
      throw new Refusal(413, 'too_large', message)
    }
    const file = new IncomingFile(uploadBytes)
    this.#files.set(randomUUID(), file)
    return file
  }

  #take(length: number): string {
    const taken = this.#text.slice(0, length)
    this.#text = this.#text.slice(length)
    return taken
  }
}

/** Some encoders escape `/`, `+` and `=`, and some break base64 into lines. */
function unescape(json: string): string {
  if (!/[\\ ]/.test(json)) return json
  try {
    return (JSON.parse(`"${json}"`) as string).replace(/\s/g, '')
  } catch {
    throw notBase64()
  }
}

function decode(digits: string): Buffer {
  // Node's decoder skips what it does not understand, which would store a different file.
  if (/[^\w+/=\s-]|=[^=\s]/.test(digits)) throw notBase64()
  return Buffer.from(digits, 'base64')
}

function notBase64(): Refusal {
  return new Refusal(400, 'invalid_request', 'A file in the request is not valid base64.')
}
