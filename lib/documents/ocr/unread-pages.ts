import { type FlowhostError, isFlowhostError } from '../../core/error.ts'
import { adminAdvice } from '../admin-advice.ts'
import type { Reading } from '../reading.ts'
import { skip } from '../skipped.ts'
import { ocrLanguages } from './languages.ts'

export const ocrIsOff = `Reading a picture needs OCR, which is off. ${adminAdvice('OCR_LANGUAGES turns off OCR.')}`

const reasons = {
  damaged: () => 'The file is damaged there.',
  'ocr-off': () => ocrIsOff,
  'ocr-limit': () =>
    `The file has too many scanned pages. Split it. ${adminAdvice('raise ocrPages.')}`,
  format: () =>
    'The picture is in a format that OCR cannot read. Save the file as PDF, which it can.',
  illegible: () => `OCR found no text that it can read. ${ocrAdvice()}`,
  doubtful: () => `OCR is unsure of many words. ${ocrAdvice()}`,
  symbols: () => 'A font does not say what some of its symbols mean. They are shown as \ufffd.',
}

export type PageFault = keyof typeof reasons

export interface Page {
  number: number
  /** Whether some of it has been read. */
  hasText: boolean
}

/** Gathers the pages that could not be read, so that each reason is reported once. */
export class UnreadPages {
  readonly #byReason = new Map<
    string,
    { fault: PageFault; reason: string; hasText: boolean; numbers: number[] }
  >()
  readonly #noun: string

  /** `noun` is what a message calls the things that are numbered. */
  constructor(noun: 'Page' | 'Slide' | 'Picture' = 'Page') {
    this.#noun = noun
  }

  add({ number, hasText }: Page, fault: PageFault, reason = reasons[fault]()): void {
    const key = `${hasText} ${reason}`
    const pages = this.#byReason.get(key) ?? { fault, reason, hasText, numbers: [] }
    if (pages.numbers.at(-1) !== number) pages.numbers.push(number)
    this.#byReason.set(key, pages)
  }

  /** Reads a page by OCR. If that fails, as when a language is missing, it costs only this page. */
  async attempt<T>(page: Page, read: () => Promise<T>): Promise<T | undefined> {
    try {
      return await read()
    } catch (error) {
      if (!isFlowhostError(error, 'no-text-layer')) throw error
      this.add(page, 'ocr-off', error.message)
      return undefined
    }
  }

  report({ warn }: Reading): void {
    for (const warning of this.#warnings()) warn(warning)
  }

  /** Why a file gave no text at all, if a page is the reason. */
  refusal(): FlowhostError | undefined {
    const faults = [...this.#byReason.values()].map(({ fault }) => fault)
    if (faults.length === 0) return undefined
    const code = faults.every((fault) => fault === 'damaged') ? 'corrupt' : 'no-text-layer'
    return skip(
      code,
      this.#warnings()
        .map(({ message }) => message)
        .join(' '),
    )
  }

  #warnings(): { code: string; message: string }[] {
    return [...this.#byReason.values()].map(({ reason, hasText, numbers }) => {
      const pages = `${this.#noun}${numbers.length > 1 ? 's' : ''} ${rangesOf(numbers)}`
      return hasText
        ? { code: 'partly-read', message: `${pages} could be read only in part. ${reason}` }
        : { code: 'unread-pages', message: `${pages} could not be read. ${reason}` }
    })
  }
}

export function ocrAdvice(): string {
  return `It reads clear print in these languages: ${ocrLanguages().join(', ')}. ${adminAdvice('add others to OCR_LANGUAGES.')}`
}

/** 1, 2, 3 and 7 become `1-3, 7`. */
function rangesOf(numbers: number[]): string {
  const all = new Set(numbers)
  const lasts = numbers.filter((number) => !all.has(number + 1))
  return numbers
    .filter((number) => !all.has(number - 1))
    .map((first, at) => (first === lasts[at] ? first : `${first}-${lasts[at]}`))
    .join(', ')
}
