import type { Block } from '../../blocks.ts'
import { skip } from '../../skipped.ts'
import { beforeNul } from '../binary-office/cursor.ts'
import { decodeCodePage } from '../code-pages.ts'
import type { Storage } from '../compound-file.ts'
import type { EmbeddedObjects } from '../embedded-objects.ts'
import { readHtml } from '../html/html.ts'
import type { Attachment } from '../opening.ts'
import { readRtf } from '../rtf/rtf.ts'
import type { Unpacking } from '../unpacking.ts'
import { addressText, type Mail, mailParts, plainBody } from './mail.ts'

// Outlook's saved messages, after Microsoft's specifications [MS-OXMSG] and [MS-OXRTFCP].

/** The properties of a message, a recipient or an attachment, by their numbers in hexadecimal. */
class Properties {
  readonly storage: Storage
  readonly #fixed: Buffer
  readonly codePage: number

  /** The values of fixed size follow a header, whose length depends on what they belong to. */
  constructor(storage: Storage, headerBytes: number, codePage = 1252) {
    this.storage = storage
    this.#fixed =
      storage.stream('__properties_version1.0')?.subarray(headerBytes) ?? Buffer.alloc(0)
    this.codePage = this.number('3ffd') ?? codePage
  }

  bytes(id: string): Buffer | undefined {
    return this.storage.stream(`__substg1.0_${id}0102`)
  }

  text(id: string): string | undefined {
    const [wide, narrow] = ['001f', '001e'].map((type) =>
      this.storage.stream(`__substg1.0_${id}${type}`),
    )
    const text = wide?.toString('utf16le') ?? (narrow && decodeCodePage(narrow, this.codePage))
    return beforeNul(text ?? '') || undefined
  }

  number(id: string): number | undefined {
    return this.#value(id)?.readUInt32LE()
  }

  /** Stored in tenths of a microsecond since 1601. */
  time(id: string): string | undefined {
    const ticks = this.#value(id)?.readBigUInt64LE()
    return ticks
      ? new Date(Number(ticks / 10_000n) + Date.UTC(1601, 0, 1)).toUTCString()
      : undefined
  }

  children(prefix: string): Properties[] {
    return this.storage.names.flatMap((name) => {
      const child = name.startsWith(prefix) && this.storage.storage(name)
      return child ? new Properties(child, 8, this.codePage) : []
    })
  }

  #value(id: string): Buffer | undefined {
    for (let at = 0; at + 16 <= this.#fixed.length; at += 16) {
      if (this.#fixed.readUInt16LE(at + 2) === parseInt(id, 16))
        return this.#fixed.subarray(at + 8, at + 16)
    }
  }
}

export function isMsg(storage: Storage): boolean {
  return storage.names.some((name) => name.startsWith('__substg1.0_'))
}

export function readMsg(
  storage: Storage,
  unpacking: Unpacking,
  objects: EmbeddedObjects,
  isInner = false,
): Mail {
  const message = new Properties(storage, isInner ? 24 : 32)
  if (message.text('001a') === 'IPM.Note.SMIME') {
    throw skip('password-protected', 'The message is encrypted. Save a decrypted copy.')
  }
  const recipients = message.children('__recip_version1.0_')
  // Within a company the plain address is a directory path, and the real one is stored apart.
  const person = (of: Properties, name: string, ...addresses: string[]): string =>
    addressText(
      of.text(name),
      addresses.map((id) => of.text(id)).find((address) => address?.includes('@')),
    )
  const listed = (kind: number): string =>
    recipients
      .filter((each) => (each.number('0c15') ?? 1) === kind)
      .map((each) => person(each, '3001', '39fe', '3003'))
      .join(', ')

  const attachmentOf = (file: Properties): Attachment => {
    const inner = file.storage.storage('__substg1.0_3701000d')
    const isSignedBody = file.text('370e') === 'multipart/signed'
    const name = isSignedBody
      ? 'signed.eml'
      : (file.text('3707') ?? file.text('3704') ?? file.text('3001') ?? 'attachment')
    return {
      name,
      isInline: file.text('3712') !== undefined && /\.(png|jpe?g|gif|bmp)$/i.test(name),
      open(opening) {
        if (inner && isMsg(inner))
          return mailParts(readMsg(inner, unpacking, objects, true), opening)
        const content = file.bytes('3701')
        if (!content) throw skip('unsupported-format', 'It is a link or an object, and not a file.')
        return content
      },
    }
  }
  return {
    subject: message.text('0037'),
    headers: {
      From: person(message, '0c1a', '5d01', '0c1f'),
      To: listed(1) || message.text('0e04'),
      Cc: listed(2) || message.text('0e03'),
      Date: message.time('0039') ?? message.time('0e06'),
    },
    body: bodyOf(message, unpacking, objects),
    attachments: message.children('__attach_version1.0_').map(attachmentOf),
  }
}

function bodyOf(message: Properties, unpacking: Unpacking, objects: EmbeddedObjects): Block[] {
  const html = message.bytes('1013') ?? message.text('1013')
  const rtf = html ? undefined : message.bytes('1009')
  const rich = html ? readHtml(html) : rtf ? readRtf(unpackRtf(rtf, unpacking), objects).blocks : []
  return rich.length > 0 ? rich : plainBody(message.text('1000'))
}

/** What the format's window holds before anything is unpacked. */
const primer =
  '{\\rtf1\\ansi\\mac\\deff0\\deftab720{\\fonttbl;}{\\f0\\fnil \\froman \\fswiss \\fmodern \\fscript ' +
  '\\fdecor MS Sans SerifSymbolArialTimes New RomanCourier{\\colortbl\\red0\\green0\\blue0\r\n' +
  '\\par \\pard\\plain\\f0\\fs20\\b\\i\\u\\tab\\tx'
const windowBytes = 4096

/** Each bit of a control byte says whether a byte follows, or a place in the window to copy from. */
function unpackRtf(packed: Buffer, unpacking: Unpacking): Buffer {
  if (packed.toString('latin1', 8, 12) !== 'LZFu') return packed.subarray(16)
  // Two bytes unpack to 17 at most.
  const size = Math.min(packed.readUInt32LE(4), packed.length * 9)
  unpacking.spend(size)
  const output = Buffer.alloc(primer.length + size)
  let end = output.write(primer, 'latin1')
  for (let at = 16, control = 1; at < packed.length && end < output.length; control >>= 1) {
    if (control === 1) control = packed.readUInt8(at++) | 0x100
    if (!(control & 1)) output[end++] = packed[at++] ?? 0
    else {
      const copy = packed.readUInt16BE((at += 2) - 2)
      const distance = (end - (copy >> 4) + windowBytes) % windowBytes
      if (distance === 0) break
      for (let left = (copy & 15) + 2; left > 0; left -= 1, end += 1)
        output[end] = output[end - distance] ?? 0
    }
  }
  return output.subarray(primer.length, end)
}
