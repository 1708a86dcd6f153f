import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { SimpleDirectoryReader, type Skipped } from './index.ts'

interface Expectation {
  file: string
  refusal?: string
  phrases?: { text: string; page?: number }[]
  /** For a file that a reader without OCR or the old formats may refuse. */
  phrases_once_read?: Expectation['phrases']
  absent?: string[]
  note?: string
}

const sharedData = process.env.TEST_SHARED_DATA ?? ''

describe.skipIf(!sharedData)('documents written by real programs', () => {
  test(
    'each gives its phrases on the right pages, or the right refusal',
    { timeout: 600_000 },
    async () => {
      const expectations: Expectation[] = JSON.parse(
        readFileSync(join(sharedData, 'documents-expected.json'), 'utf8'),
      ).files
      const skipped: Skipped[] = []
      const warnings: object[] = []
      const reader = new SimpleDirectoryReader({
        onSkip: (skip) => skipped.push(skip),
        onWarning: (warning) => warnings.push(warning),
      })
      const documents = await reader.loadData(join(sharedData, 'documents'))

      const readablePdfs = expectations.filter(
        ({ file, phrases, phrases_once_read }) =>
          file.endsWith('.pdf') && (phrases ?? phrases_once_read),
      )
      expect(readablePdfs).toHaveLength(7)
      expect.soft(warnings).toEqual([])
      for (const {
        file,
        absent = [],
        note,
        phrases_once_read: read,
        ...expected
      } of expectations) {
        const { refusal, phrases = [] } = read ? { phrases: read } : expected
        const own = documents.filter(({ metadata }) => metadata.file_name === file)
        const textOf = (page?: number): string =>
          own
            .filter(({ metadata }) => page === undefined || metadata.page_number === page)
            .map(({ text }) => text)
            .join(' ')
            .replace(/[^\S\ufeff]+/g, note?.includes('whitespace removed') ? '' : ' ')

        expect.soft(skipped.find((skip) => skip.file === file)?.code, file).toBe(refusal)
        for (const { text, page } of phrases) expect.soft(textOf(page), file).toContain(text)
        for (const text of absent) expect.soft(textOf(), file).not.toContain(text)
      }
    },
  )
})
