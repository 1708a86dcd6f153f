import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { distance } from 'fastest-levenshtein'
import { describe, expect, test } from 'vitest'
import { readPages, scanOf } from '../../fixtures/pages.ts'
import { pagePicture, pdfFile } from '../../fixtures/pdf.ts'

const sharedData = process.env.TEST_SHARED_DATA ?? ''
const shared = (path: string): Buffer => readFileSync(join(sharedData, path))

/** Words with their case and punctuation. A picture shows no link's address, and bullets are no words. */
function wordsOf(text: string): string[] {
  const plain = text
    .replace(/ \(https?:[^)]*\)/g, '')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
  return plain.split(/\s+/).filter((word) => /[\p{L}\d]/u.test(word))
}

/** How many words must be added, dropped or changed. Each stands as one character for counting. */
function wordErrors(right: string[], read: string[]): number {
  const known = [...new Set([...right, ...read])]
  const coded = (words: string[]): string =>
    String.fromCharCode(...words.map((word) => known.indexOf(word)))
  return distance(coded(right), coded(read))
}

describe.skipIf(!sharedData)('PDFs written by real programs', { timeout: 900_000 }, () => {
  test.each(
    Object.entries({
      superscript: 'The filter lasts 10⁶ cycles. The fee is $40² per visit.',
      checkbox: 'Plot name: Willow End\nWater supply: ☐ Yes ☒ No',
      link: 'Request leave with this form. (https://forms.example/leave-request)',
      'tex-accent': 'Der Schlüssel liegt im Keller.',
      'empty-cells': `Date | Detail | Paid out | Paid in
2 May | Rent | 700.00 |
3 May | Refund |  | 55.00
4 May | Seeds | 18.00 |
9 May | Grant |  | 300.00`,
      'wrapped-cells': `Fault | Cause | Remedy
Pump hums but does not turn | Impeller is blocked by gravel | Unplug it and rinse the housing
Lamp blinks red twice a second | Water level is below the sensor | Top up the tank to the upper mark`,
    }),
  )('%s.pdf is read right', async (name, text) => {
    expect((await readPages(shared(`misread/${name}.pdf`))).texts).toEqual([text])
  })

  test.each(['multi-page.pdf', 'usps-mail-standards.pdf'])(
    'a scan of %s at 200 dpi has at most 3 in 100 words wrong',
    async (file) => {
      const pdf = shared(`documents/${file}`)
      const right = (await readPages(pdf)).texts.map(wordsOf)
      const pages = []
      for (const index of right.keys()) pages.push([pagePicture(await scanOf(pdf, 200, index + 1))])
      const { texts, metadata } = await readPages(pdfFile(pages))

      const errors = right.reduce(
        (sum, words, at) => sum + wordErrors(words, wordsOf(texts[at])),
        0,
      )
      console.log(`${file}: ${errors} of ${right.flat().length} words are wrong`)
      expect(errors / right.flat().length).toBeLessThanOrEqual(0.03)
      expect(metadata.every(({ ocr }) => ocr)).toBe(true)
    },
  )
})
