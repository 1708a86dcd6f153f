import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readPages } from '../../fixtures/pages.ts'
import { hebrewText, latinText, line, pdfFile } from '../../fixtures/pdf.ts'
import { readBmp } from '../../ocr/bmp.ts'
import { withOcrSettings } from '../../ocr/languages.ts'
import { isSkip } from '../../skipped.ts'
import { PageSequence } from './layout/page-sequence.ts'

const runs = {
  numRuns: Number(process.env.FUZZ_RUNS ?? 100),
  seed: Number(process.env.FUZZ_SEED ?? 1),
}

// On a coarse grid, words line up and lines meet, which is what makes tables and fractions.
const across = fc.integer({ min: 0, max: 8 }).map((step) => 50 + step * 30)
const down = fc.integer({ min: 0, max: 16 }).map((step) => 20 + step * 6)
const word = fc.record({
  text: fc.constantFrom(
    'Name',
    'and so on',
    '12',
    '3.5',
    'Q1',
    'x',
    '√',
    '∑',
    'שלום',
    '日本',
    'a.',
    '$',
  ),
  x: across,
  y: down,
  angle: fc.constantFrom(0, 0, 0, 0, 0, 0, 90, 1),
  width: fc.constantFrom(0, 8, 20, 29, 70),
  size: fc.constantFrom(5, 5, 5, 3.5, 10),
  bold: fc.boolean(),
})
const stroke = fc
  .tuple(across, across, down, down, fc.boolean())
  .map(([x1, x2, y1, y2, isLevel]) => ({
    from: { x: x1 - 1, y: y1 + 1.5 },
    to: isLevel ? { x: x2 - 1, y: y1 + 1.5 } : { x: x1 - 1, y: y2 + 1.5 },
  }))
const page = fc.record({
  glyphs: fc.uniqueArray(word, { maxLength: 60, size: 'max', selector: ({ x, y }) => `${x} ${y}` }),
  strokes: fc.array(stroke, { maxLength: 24, size: 'max' }),
})

test('whatever is drawn where, the layout loses no word', () => {
  fc.assert(
    fc.property(fc.array(page, { minLength: 2, maxLength: 2 }), (pages) => {
      const sequence = new PageSequence()
      for (const [index, { glyphs, strokes }] of pages.entries()) {
        // Every other word gets a letter of its own, by which it can be found.
        const marks = glyphs.map((_, at) => (at % 2 ? '' : String.fromCharCode(0x3400 + at)))
        const marked = glyphs.map((glyph, at) => ({ ...glyph, text: glyph.text + marks[at] }))
        const blocks = sequence.blocksOf(
          { glyphs: marked, strokes, entries: [], width: 400, height: 125 },
          index + 1,
        )
        const text = JSON.stringify(blocks)
        expect(marks.filter((mark) => !text.includes(mark))).toEqual([])
      }
    }),
    runs,
  )
})

const damage = (bytes: Buffer) =>
  fc
    .array(
      fc.tuple(fc.nat(bytes.length - 1), fc.oneof(fc.nat(255), fc.integer({ min: 45, max: 57 }))),
      { minLength: 1, maxLength: 20 },
    )
    .map((changes) => {
      const damaged = Buffer.from(bytes)
      for (const [at, byte] of changes) damaged[at] = byte
      return damaged
    })
const unlessRefused = (error: unknown): void => expect(isSkip(error), String(error)).toBe(true)

test('a damaged PDF is read, or refused with a reason', async () => {
  const annotations = `<< /Subtype /Widget /FT /Ch /T (a) /V (b) /Opt [(b)] /Rect [150 696 300 712] >>
    << /Subtype /Link /Rect [72 690 99 710] /A << /S /URI /URI (https://a.example) >> >>`
  const commands = [
    latinText(72, 700, 'Some text'),
    hebrewText(200, 700, 'חדש'),
    line(72, 703, 90, 703),
    '60 698 10 10 re S',
  ]
  await fc.assert(
    fc.asyncProperty(damage(pdfFile([commands, commands], { annotations })), async (bytes) => {
      await withOcrSettings({ languages: [], root: '.' }, () => readPages(bytes)).catch(
        unlessRefused,
      )
    }),
    runs,
  )
})

test('a damaged BMP is read, or refused with a reason', () => {
  const header = '424d 46000000 00000000 36000000 28000000 02000000 02000000 0100 1800'
  const bmp = Buffer.concat([Buffer.from(header.replaceAll(' ', ''), 'hex')], 70).fill(255, 54, 57)
  expect([...readBmp(bmp).pixels]).toEqual([0, 0, 255, 0])
  fc.assert(
    fc.property(damage(bmp), (bytes) => {
      try {
        readBmp(bytes)
      } catch (error) {
        unlessRefused(error)
      }
    }),
    runs,
  )
})
