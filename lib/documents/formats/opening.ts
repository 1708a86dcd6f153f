import type { Reading } from '../reading.ts'
import type { Unpacking } from './unpacking.ts'

/** The reading of one file, which its attachments and embedded objects share. */
export interface Opening extends Reading {
  unpacking: Unpacking
  /** How many mails or documents lie around what is being read. */
  depth: number
}

export const deepestAttachment = 8
