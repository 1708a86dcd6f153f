import { type FlowhostError, isFlowhostError } from '../../core/error.ts'
import type { Reading } from '../reading.ts'
import { skip } from '../skipped.ts'
import { ocrLanguages } from './languages.ts'

const reasons = {
  damaged: () => 'The file is damaged there.',
  'ocr-off': () => 'There is no text layer, and OCR_LANGUAGES turns OCR off.',
  'ocr-limit': () =>
    'The file has more scanned pages than ocrPages allows. Split it, or raise that.',
  illegible: () => `OCR found no text that it can read. ${ocrAdvice()}`,
  doubtful: () => `OCR is unsure of many words. ${ocrAdvice()}`,
  symbols: () => 'A font does not say what some of its symbols mean. They are shown as \ufffd.',
}

export type PageFault = keyof typeof reasons

const partial: string[] = ['doubtful', 'symbols'] satisfies PageFault[]

/** Gathers the pages that could not be read, so that each reason is reported once. */
export class UnreadPages {
  readonly #byReason = new Map<string, { fault: string; numbers: number[] }>()

  add(number: number, fault: PageFault, reason = reasons[fault]()): void {
    const pages = this.#byReason.get(reason) ?? { fault, numbers: [] }
    pages.numbers.push(number)
    this.#byReason.set(reason, pages)
  }

  /** Reads a page by OCR. If a language's model is missing, that costs only this page. */
  async attempt<T>(number: number, read: () => Promise<T>): Promise<T | undefined> {
    try {
      return await read()
    } catch (error) {
      if (!isFlowhostError(error, 'no-text-layer')) throw error
      this.add(number, 'ocr-off', error.message)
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
    return [...this.#byReason].map(([reason, { fault, numbers }]) => {
      const pages = `${numbers.length > 1 ? 'Pages' : 'Page'} ${rangesOf(numbers)}`
      return partial.includes(fault)
        ? { code: 'partly-read', message: `${pages} could be read only in part. ${reason}` }
        : { code: 'unread-pages', message: `${pages} could not be read. ${reason}` }
    })
  }
}

export function ocrAdvice(): string {
  return `It reads clear print in the languages of OCR_LANGUAGES (${ocrLanguages().join(',')}).`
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
