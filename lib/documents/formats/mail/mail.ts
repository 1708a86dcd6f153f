import type { Block, Part } from '../../blocks.ts'
import { oneLine } from '../../rendering/render-runs.ts'
import type { Attachment, Opening } from '../opening.ts'

/** A message, whichever format it was saved in. */
export interface Mail {
  subject?: string
  /** From, To, Cc and Date. */
  headers: Record<string, string | undefined>
  body: Block[]
  attachments: Attachment[]
}

/** The message itself. Its attachments are handed on. */
export function mailParts(mail: Mail, opening: Opening): Part[] {
  const subject = oneLine(mail.subject ?? '')
  const names = mail.attachments.filter(({ isInline }) => !isInline).map(({ name }) => name)
  const lines = Object.entries({ Subject: subject, ...mail.headers, Attachments: names.join(', ') })
    .filter(([, value]) => value)
    .map(([name, value = '']) => `${name}: ${oneLine(value)}`)
  // The subject ranks above any heading in the body, so that every chunk is found by it.
  const head: Block = {
    kind: 'verbatim',
    text: lines.join('\n').normalize(),
    heading: subject ? { level: -1, title: subject } : undefined,
  }
  for (const attachment of mail.attachments) opening.attachments.push(attachment)
  return [{ metadata: {}, blocks: [head, ...mail.body] }]
}

export function plainBody(text = ''): Block[] {
  return [{ kind: 'verbatim', text: text.replace(/\r\n?/g, '\n').trim().normalize() }]
}

export function addressText(name = '', address = ''): string {
  return name && address && name !== address ? `${name} <${address}>` : name || address
}
