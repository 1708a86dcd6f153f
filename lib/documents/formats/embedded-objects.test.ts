import { describe, expect, test } from 'vitest'
import {
  odfFile,
  oleFile,
  paragraph,
  relationships,
  sheetData,
  wordFile,
  zipFile,
} from '../fixtures/archives.ts'
import { emlFile } from '../fixtures/mail.ts'
import { parse, parseText, parseWithWarnings, tablesOf } from '../fixtures/parse.ts'
import { latinText, pdfFile } from '../fixtures/pdf.ts'
import { sample } from '../fixtures/samples.ts'

const long = (value: number) => Buffer.from(Uint32Array.of(value).buffer)
const words = (...values: number[]) => Buffer.from(Uint16Array.from(values).buffer)
const sized = (...parts: (string | Buffer)[]) => {
  const bytes = Buffer.concat(parts.map((part) => Buffer.from(part)))
  return Buffer.concat([long(bytes.length), bytes])
}
const record = (type: number, ...parts: Buffer[]) =>
  Buffer.concat([words(type, Buffer.concat(parts).length), ...parts])

/** What Office makes of a file that is dragged into a document. */
const packaged = sized(
  words(2),
  'Our prices\0C:\\prices.csv\0',
  long(0x30000),
  sized('\0'),
  sized('item,n\ntea,2'),
)
const inWord = (object: Buffer) =>
  wordFile('<w:p><w:r><w:object><o:OLEObject r:id="rId1"/></w:object></w:r></w:p>', {
    oleObject: object,
  })
const inWorkbook = (object: Buffer) =>
  zipFile({
    'xl/workbook.xml': '<sheet name="Rooms" r:id="rId1"/>',
    'xl/_rels/workbook.xml.rels': relationships(['worksheet', 's.xml']),
    'xl/s.xml': `${sheetData(['a'], [1])}<oleObject r:id="rId1"/><oleObject r:id="rId1"/>`,
    'xl/_rels/s.xml.rels': relationships(['oleObject', 'o.bin']),
    'xl/o.bin': object,
  })

/** A workbook of Excel 97 with one sheet, which holds these records. */
function oldWorkbook(records: Buffer[], streams = {}) {
  const [start, end] = [record(0x809, words(0x600, 0)), record(0x0a)]
  const entry = record(0x85, long(29 - 4), words(0, 1), Buffer.from('S'))
  return oleFile({
    Workbook: Buffer.concat([start, entry, end, start, ...records, end]),
    ...streams,
  })
}
const oldObject = (flags: number) =>
  record(0x5d, record(0x15, words(8, 1)), record(8, words(flags)), record(9, words(0), long(0xab)))

describe('a file within a file is read, under its name', () => {
  const object = oleFile({ '\x01Ole10Native': packaged })
  const hexadecimal = Buffer.concat([
    long(0x501),
    long(2),
    sized('Package\0'),
    long(0),
    long(0),
    packaged,
  ]).toString('hex')
  test.each([
    ['a.docx', inWord(object)],
    ['a.xlsx', inWorkbook(object)],
    ['a.xls', oldWorkbook([oldObject(0)], { 'MBD000000AB/\x01Ole10Native': packaged })],
    ['a.rtf', `{\\rtf1{\\object\\objemb{\\*\\objdata ${hexadecimal}}}\\par}`],
    [
      'a.pdf',
      pdfFile([[]], {
        annotations:
          '<< /Subtype /FileAttachment /Rect [0 0 9 9] /FS << /F (prices.csv) /EF << /F 6 0 R >> >> >>',
        stream: 'item,n\ntea,2',
      }),
    ],
  ])('%s', async (name, file) => {
    const { sections, warnings } = await parseWithWarnings(name, file)
    expect(sections.filter(({ metadata }) => metadata.attachment)).toMatchObject([
      { text: 'item: tea | n: 2', metadata: { attachment: 'prices.csv' } },
    ])
    expect(warnings).toEqual([])
  })

  test('at any depth', async () => {
    const pdf = oleFile({ CONTENTS: pdfFile([[latinText(72, 700, 'Deep')]]) })
    expect((await parse('a.eml', emlFile('S', 'Hi', { 'b.docx': inWord(pdf) }))).at(-1)).toEqual({
      text: 'Deep',
      metadata: { attachment: 'b.docx > embedded.pdf', page_number: 1 },
    })
  })

  test('and so is a document that Word is left to convert', async () => {
    const file = zipFile({
      'word/document.xml': '<w:altChunk r:id="rId1"/>',
      'word/_rels/document.xml.rels': relationships(['aFChunk', 'terms.docx']),
      'word/terms.docx': wordFile(paragraph('Inner')),
    })
    expect(await parseText('a.docx', file)).toBe('[attachment: terms.docx]\n\nInner')
  })
})

test("an embedded workbook's tables do not take the names of the outer one's", async () => {
  const names = (await tablesOf('a.xlsx', inWorkbook(sample('xlsx')))).map(({ name }) => name)
  expect(names[0]).toBe('Rooms')
  expect(names.slice(1).map((name) => name.split(' ')[0])).toEqual(
    (await tablesOf('a.xlsx', sample('xlsx'))).map(() => 'embedded'),
  )
})

const visio = oleFile({
  '\x01CompObj': Buffer.concat([Buffer.alloc(28), sized('Visio Drawing\0')]),
})
const chartStart = record(0x809, words(0x600, 0x20))

test.each([
  ['a.docx', inWord(visio), /embedded object was left out.*"Visio Drawing"/],
  ['a.xlsx', inWorkbook(visio), /embedded object was left out.*"Visio Drawing"/],
  [
    'a.odt',
    odfFile('<office:text><draw:object xlink:href="../b.ods"/></office:text>'),
    /linked object/,
  ],
  ['a.docx', wordFile('<w:p><w:r><w:object><w:control/></w:object></w:r></w:p>'), /ActiveX/],
  ['a.xls', oldWorkbook([oldObject(0x10)]), /ActiveX/],
  [
    'a.xls',
    oldWorkbook([chartStart, record(0x1003), record(0x0a)]),
    /data of a chart was left out/,
  ],
])('a warning names what is left out of %s: %#', async (name, file, warning) => {
  expect((await parseWithWarnings(name, file)).warnings).toEqual([expect.stringMatching(warning)])
})

test('an old chart of cells in another file is read from the copy that it saved', async () => {
  const source = (use: number) => record(0x1051, words(use, 0, 0, 0))
  const file = oldWorkbook([
    chartStart,
    ...[record(0x1003), source(1), source(2), record(0x100d, words(0, 4), Buffer.from('Fees'))],
    ...[record(0x1065, words(2)), record(0x204, words(0, 0, 0, 4), Buffer.from('\0Alby'))],
    ...[
      record(0x1065, words(1)),
      record(0x203, words(0, 0, 0), Buffer.from(Float64Array.of(12).buffer)),
    ],
    record(0x0a),
  ])
  expect(await parseText('a.xls', file)).toBe('Category | Fees\nAlby | 12')
})
