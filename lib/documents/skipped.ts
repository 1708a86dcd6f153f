import { codeOf, FlowhostError, isFlowhostError, messageOf } from '../core/error.ts'

const skipCodes = [
  'password-protected',
  'no-text-layer',
  'no-text',
  'unsupported-format',
  'corrupt',
  'too-large',
  'timeout',
  'unreadable',
] as const

export type SkipCode = (typeof skipCodes)[number]

/** A file that was left out, and why. */
export interface Skipped {
  file: string
  code: string
  message: string
}

export function skip(code: SkipCode, message: string, cause?: unknown): FlowhostError {
  return new FlowhostError(code, message, { cause })
}

export function damaged(cause: unknown): Error {
  return skip('corrupt', `The file is damaged or incomplete: ${messageOf(cause)}`, cause)
}

export function passwordProtected(): Error {
  return skip('password-protected', 'The file needs a password. Save a copy without one.')
}

/** Names the cause of whatever a parser or the file system threw. */
export function toSkip(error: unknown): FlowhostError {
  if (isFlowhostError(error)) return error
  const message = messageOf(error)
  if (error instanceof Error && 'syscall' in error) {
    return skip('unreadable', `The file could not be opened (${codeOf(error)}).`, error)
  }
  if (
    /Invalid (string|array|typed array) length|string longer than|allocation failed/.test(message)
  ) {
    return skip('too-large', 'The file holds too much text to read at once. Split it.', error)
  }
  if (codeOf(error) === 'ERR_OUT_OF_RANGE' || codeOf(error) === 'ERR_BUFFER_OUT_OF_BOUNDS') {
    return skip('corrupt', 'The file is damaged or incomplete: a record is cut short.', error)
  }
  return skip('corrupt', `The file could not be parsed: ${message.slice(0, 300)}`, error)
}

export function isSkip(error: unknown): error is FlowhostError {
  return skipCodes.some((code) => isFlowhostError(error, code))
}
