import { join } from 'node:path'
import sharp from 'sharp'
import { afterEach, expect, test, vi } from 'vitest'
import { temporaryFolder } from '../../../test/temporary-folder.ts'
import { paragraph, relationships, zipFile } from '../fixtures/archives.ts'
import { parseWithWarnings } from '../fixtures/parse.ts'
import { imageOf, readPages, scanOf } from '../fixtures/pages.ts'
import { latinText, line, pagePicture, pdfFile } from '../fixtures/pdf.ts'
import { sample } from '../fixtures/samples.ts'
import { readPdf } from '../formats/pdf/read-pdf.ts'
import { readDocuments } from '../read-file.ts'
import { ocrLanguages } from './languages.ts'
import { toPicture } from './picture.ts'
import { readImage } from './read-image.ts'

afterEach(() => void vi.unstubAllEnvs())

const lines = ['The walnut shelf holds 20 kilograms.', 'Please return the signed form by Friday.']
const text = lines.join('\n')
const printed = lines.map((words, at) => latinText(72, 700 - at * 14, words))
const scan = await scanOf(pdfFile([printed]), 150)
const scanned = [pagePicture(scan)]
/** The corner of a page where these tests write. */
const corner = async (commands = printed, dots = 150) =>
  imageOf(await scanOf(pdfFile([commands]), dots))
    .extract({ left: dots / 2, top: dots, width: dots * 4, height: dots * 1.5 })
    .png()
    .toBuffer()
const small = await corner()
const read = (bytes, limits?) => readPages(bytes, readImage, limits)

test('scanned pages among text pages are read, marked and counted', async () => {
  const stamp = latinText(400, 760, 'RECEIVED 3 May')
  const blank = pagePicture({ pixels: new Uint8Array(100).fill(250), width: 10, height: 10 })
  expect(
    await readPages(pdfFile([[latinText(72, 700, 'Typed')], [...scanned, stamp], [blank]])),
  ).toEqual({
    texts: ['Typed', `RECEIVED 3 May\n\n${text}`, ''],
    metadata: [{ page_number: 1 }, { page_number: 2, ocr: true }, { page_number: 3 }],
    progress: ['0/2', '1/2', '2/2'],
    warnings: [],
  })
})

test('the text that a scanner put over its picture is used as it is', async () => {
  const { texts, progress } = await readPages(pdfFile([[...scanned, '3 Tr', ...printed]]))
  expect([texts, progress]).toEqual([[text], []])
})

test.each([
  ['upside down', (image) => image.rotate(180).png()],
  ['on its side, and skewed', (image) => image.rotate(94, { background: 'white' }).jpeg()],
  ['white on black', (image) => image.negate().webp()],
  ['faint', (image) => image.linear(0.3, 150).gif()],
])('an image that is %s is read', async (_, change) => {
  expect(await read(await change(sharp(small)).toBuffer())).toMatchObject({
    texts: [text],
    metadata: [{ ocr: true }],
  })
})

test('a screenshot is read, with the white text on its button', async () => {
  const button = ['0.2 g 70 655 90 22 re f 1 g', latinText(80, 662, 'Save changes')]
  expect((await read(await corner([...printed, ...button], 96))).texts).toEqual([
    `${text}\n\nSave changes`,
  ])
})

test('a scanned table keeps its empty cells', async () => {
  const rows = [
    ['Detail', 'Paid out', 'Paid in'],
    ['Rent', '700.00', ''],
    ['Refund', '', '55.00'],
  ]
  const commands = [
    ...rows.flatMap((row, y) => row.map((cell, x) => latinText(75 + x * 70, 700 - y * 18, cell))),
    ...[0, 1, 2, 3].flatMap((at) => [
      line(72, 712 - at * 18, 282, 712 - at * 18),
      line(72 + at * 70, 712, 72 + at * 70, 658),
    ]),
  ]
  expect((await read(await corner(commands))).texts).toEqual([
    'Detail | Paid out | Paid in\nRent | 700.00 |\nRefund |  | 55.00',
  ])
})

/** Blotches at several scales, as in gravel or leaves. */
const texture = {
  width: 300,
  height: 300,
  pixels: Uint8Array.from({ length: 90_000 }, (_, at) => {
    const [x, y] = [at % 300, at / 300]
    return (
      128 + 60 * Math.sin(x / 3 + 4 * Math.sin(y / 7)) + 60 * Math.sin(y / 4 + 5 * Math.sin(x / 11))
    )
  }),
}

test('a picture with no text gives none, and a page that is one is reported', async () => {
  await expect(read(await imageOf(texture).png().toBuffer())).rejects.toMatchObject({
    code: 'no-text',
  })
  const { texts, warnings } = await readPages(
    pdfFile([printed, [`0.3 0 0 0.3 0 0 cm ${pagePicture(texture)}`]]),
  )
  expect(texts).toEqual([text, ''])
  expect(warnings).toEqual([
    {
      code: 'unread-pages',
      message: expect.stringMatching(/^Page 2 could not be read. OCR found no text/),
    },
  ])
})

test('a picture on a page of text is read where it stands, if it shows words', async () => {
  const prose = Array(8).fill('Some words stand above the picture on this page.')
  const pageWith = (picture) => [
    ...prose.map((words, at) => latinText(72, 760 - at * 14, words)),
    `q 0.47 0 0 0.136 72 500 cm ${pagePicture(picture)} Q`,
    latinText(72, 450, 'The end.'),
  ]
  const file = pdfFile([pageWith(await toPicture(sharp(small).negate())), pageWith(texture)])
  const above = prose.join('\n')
  expect(await readPages(file)).toEqual({
    texts: [`${above}\n\n${text}\n\nThe end.`, `${above}\n\nThe end.`],
    metadata: [{ page_number: 1, ocr: true }, { page_number: 2 }],
    progress: ['0/1', '1/1'],
    warnings: [],
  })
  vi.stubEnv('OCR_LANGUAGES', 'none')
  expect((await readPages(file)).warnings).toMatchObject([
    { code: 'partly-read', message: expect.stringMatching(/^Page 1 /) },
  ])
})

const photo = await imageOf(texture).png().toBuffer()

/** Each slide has a title, which may be empty, and one of the pictures. */
function deckOf(slides: [title: string, picture: string][]): Buffer {
  const parts = slides.flatMap(([title, picture], at) => [
    [
      `ppt/${at}.xml`,
      `<sld><sp><p><r><t>${title}</t></r></p></sp><pic><blip r:embed="rId1"/></pic></sld>`,
    ],
    [`ppt/_rels/${at}.xml.rels`, relationships(['image', picture])],
  ])
  const ids = slides.map((_, at) => `<sldId r:id="rId${at + 1}"/>`).join('')
  return zipFile({
    'ppt/presentation.xml': `<presentation><sldIdLst>${ids}</sldIdLst></presentation>`,
    'ppt/_rels/presentation.xml.rels': relationships(
      ...slides.map((_, at): [string, string] => ['slide', `${at}.xml`]),
    ),
    ...Object.fromEntries(parts),
    ...{
      'ppt/scan.png': small,
      'ppt/photo.png': photo,
      'ppt/drawing.emf': 'EMF',
      'ppt/cut.png': 'PNG',
    },
  })
}

test('a scan on a slide is read, and a slide that is only a picture without text is reported', async () => {
  const { sections, warnings } = await parseWithWarnings(
    'a.pptx',
    deckOf([
      ['', 'scan.png'],
      ['Gravel', 'photo.png'],
      ['', 'photo.png'],
      ['Plan', 'drawing.emf'],
      ['', 'cut.png'],
      ['Again', 'scan.png'],
    ]),
  )
  expect(sections.filter((section) => section.metadata?.ocr)).toEqual(
    [1, 6].map((slide_number) => ({ text, metadata: { slide_number, ocr: true } })),
  )
  expect(warnings).toEqual([
    expect.stringMatching(/^Slide 4 could be read only in part. .* format/),
    expect.stringMatching(/^Slide 5 could not be read. The image is damaged/),
    expect.stringMatching(/^Slide 3 could not be read. OCR found no text/),
  ])
})

const screenshot = await corner(printed, 96)
const pasted = '<w:p><w:r><w:drawing><a:blip r:embed="rId1"/></w:drawing></w:r></w:p>'
const wordWith = (body: string): Buffer =>
  zipFile({
    'word/document.xml': body,
    'word/_rels/document.xml.rels': relationships(['image', 'a.png']),
    'word/a.png': screenshot,
  })

test('a screenshot in a document is read after its text, unless it was deleted', async () => {
  const prose = 'Some words stand above the picture.'
  const sectionsOf = async (body: string) =>
    (await parseWithWarnings('a.docx', wordWith(paragraph(prose) + body))).sections
  const typed = { text: prose, metadata: {} }
  expect(await sectionsOf(pasted)).toEqual([typed, { text, metadata: { ocr: true } }])
  expect(await sectionsOf(`<w:del>${pasted}</w:del>`)).toEqual([typed])
})

test.each([
  ['a.docx', wordWith(pasted)],
  ['a.pptx', deckOf([['', 'scan.png']])],
  [
    'a.odt',
    zipFile({
      'content.xml': '<body><text><p><frame><image href="a.png"/></frame></p></text></body>',
      'a.png': small,
    }),
  ],
  [
    'a.odp',
    zipFile({
      'content.xml':
        '<body><presentation><page><frame><image href="a.png"/></frame></page></presentation></body>',
      'a.png': small,
    }),
  ],
])('with OCR off, %s that is only a picture is refused with the reason', async (name, file) => {
  vi.stubEnv('OCR_LANGUAGES', 'none')
  await expect(parseWithWarnings(name, file)).rejects.toMatchObject({
    code: 'no-text-layer',
    message: expect.stringMatching(/^(Picture|Slide) 1 could not be read.*OCR, which is off/),
  })
})

test.each([
  ...['docx', 'doc', 'odt', 'rtf'].map(
    (extension) => [extension, /^Picture 2 .*OCR, which is off/] as const,
  ),
  ['odp', /^Slide 2 .*OCR, which is off/],
  ['ppt', /^Slide 2 .*format that OCR cannot read/],
])('with OCR off, a screenshot among the text of a .%s is reported', async (extension, warning) => {
  vi.stubEnv('OCR_LANGUAGES', 'none')
  const { sections, warnings } = await parseWithWarnings(
    `a.${extension}`,
    sample(extension, 'pictures'),
  )
  expect(sections.at(-1).text).toMatch(/screenshot$/)
  expect(warnings).toEqual([expect.stringMatching(warning)])
})

test('each page of a TIFF is read, up to the limit, and the rest are reported', async () => {
  const tiff = await sharp([small, small, small], { join: { animated: true } })
    .tiff({ compression: 'lzw' })
    .toBuffer()
  expect(await read(tiff, { ocrPages: 1 })).toMatchObject({
    texts: [text],
    metadata: [{ page_number: 1, ocr: true }],
    warnings: [{ message: expect.stringMatching(/^Pages 2-3 could not be read.*ocrPages/) }],
  })
})

test.each([
  ['cut short', small.subarray(0, 500), {}, 'corrupt'],
  ['no image', Buffer.from('just words'), {}, 'corrupt'],
  ['too large unpacked', small, { unpackedBytes: 10_000 }, 'too-large'],
])('an image that is %s is refused', async (_, bytes, limits, code) => {
  await expect(read(bytes, limits)).rejects.toMatchObject({ code })
})

test.each([
  ['', ['eng']],
  ['eng+DEU, chi_sim', ['eng', 'deu', 'chi_sim']],
  ['none', []],
])('OCR_LANGUAGES=%s', (setting, languages) => {
  vi.stubEnv('OCR_LANGUAGES', setting)
  expect(ocrLanguages()).toEqual(languages)
})

test.each([
  ['none', /OCR_LANGUAGES turns off/],
  ['eng,isl', /npm install @tesseract.js-data\/isl/],
  ['../en', /is not a language/],
])('with OCR_LANGUAGES=%s, scans are reported and text is still read', async (setting, reason) => {
  vi.stubEnv('OCR_LANGUAGES', setting)
  const message = expect.stringMatching(reason)
  await expect(readPages(pdfFile([scanned]), readPdf)).rejects.toMatchObject({
    code: 'no-text-layer',
    message,
  })
  expect(await readPages(pdfFile([scanned, printed]))).toMatchObject({
    texts: ['', text],
    warnings: [{ code: 'unread-pages', message }],
  })
})

test('a worker reports progress and warnings, and follows the setting from job to job', async () => {
  const path = join(temporaryFolder({ 'a.pdf': pdfFile([printed, scanned]) }), 'a.pdf')
  const [onProgress, onWarning] = [vi.fn(), vi.fn()]
  const documents = await readDocuments(path, { onProgress, onWarning })
  expect(documents.map(({ metadata }) => metadata.ocr)).toEqual([undefined, true])
  expect(onProgress).toHaveBeenLastCalledWith({ done: 1, total: 1 })

  vi.stubEnv('OCR_LANGUAGES', 'none')
  expect(await readDocuments(path, { onWarning })).toHaveLength(1)
  expect(onWarning.mock.calls).toMatchObject([[{ code: 'unread-pages' }]])
})
