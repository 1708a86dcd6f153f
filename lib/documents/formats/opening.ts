import type { Part } from '../blocks.ts'
import type { Reading } from '../reading.ts'
import { Unpacking } from './unpacking.ts'

/** The reading of one file, which its attachments and embedded objects share. */
export interface Opening extends Reading {
  unpacking: Unpacking
  /** How many mails or documents lie around what is being read. */
  depth: number
  /** A reader adds the files that it finds within its own. They are read after it. */
  attachments: Attachment[]
}

export interface Attachment {
  name: string
  /** Shown in the body of a mail, as a logo or a screenshot is. */
  isInline?: boolean
  /** Outlook keeps a forwarded message as a part of the outer file, so that one comes as read. */
  open(opening: Opening): Buffer | Part[]
}

export const deepestAttachment = 8

export function openingOf({
  limits,
  warn = () => {},
  progress = () => {},
}: Partial<Reading> & Pick<Reading, 'limits'>): Opening {
  const unpacking = new Unpacking(limits.unpackedBytes)
  return { limits, warn, progress, unpacking, depth: 0, attachments: [] }
}
