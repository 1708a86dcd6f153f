import { zipSync } from 'fflate'
import { describe, expect, test } from 'vitest'
import {
  odfFile,
  paragraph,
  relationships,
  run,
  sheetData,
  wordFile,
  workbookFile,
  zipFile,
} from '../fixtures/archives.ts'
import { parse, parseText } from '../fixtures/parse.ts'

describe('Word', () => {
  test('a text box is read once, with or without a fallback', async () => {
    const box = `<w:txbxContent>${paragraph('Boxed')}</w:txbxContent>`
    const twice = `<mc:AlternateContent><mc:Choice>${box}</mc:Choice><mc:Fallback>${box}</mc:Fallback></mc:AlternateContent>`
    for (const drawing of [twice, `<w:drawing>${box}</w:drawing>`]) {
      const file = wordFile(`<w:p>${run('Be')}<w:r>${drawing}</w:r>${run('fore')}</w:p>`)
      expect(await parseText('a.docx', file)).toBe('Before\n\nBoxed')
    }
  })

  test('a footnote stays in the section that cites it, under a translated heading style', async () => {
    const heading = (text: string): string =>
      `<w:p><w:pPr><w:pStyle w:val="Titre1"/></w:pPr>${run(text)}</w:p>`
    const citing = `<w:p>${run('Claim')}<w:r><w:footnoteReference w:id="2"/></w:r></w:p>`
    const file = wordFile(heading('One') + citing + heading('Two'), {
      styles:
        '<w:styles><w:style w:styleId="Titre1"><w:name w:val="heading 1"/></w:style></w:styles>',
      footnotes: `<w:footnotes><w:footnote w:id="2">${paragraph('The note')}</w:footnote></w:footnotes>`,
    })
    expect(await parse('a.docx', file)).toEqual([
      { text: 'One\n\nClaim\n\nThe note', metadata: { heading_path: 'One' } },
      { text: 'Two', metadata: { heading_path: 'Two' } },
    ])
  })

  test('tracked changes read as accepted, and tables keep their rows', async () => {
    const changed = `<w:p><w:moveFrom>${run('60')}</w:moveFrom><w:ins>${run('30')}</w:ins>${run(' days')}</w:p>`
    const table = `<w:tbl><w:tr><w:tc>${paragraph('Returns')}</w:tc><w:tc>${changed}</w:tc></w:tr></w:tbl>`
    expect(await parseText('a.docx', wordFile(table))).toBe('Returns | 30 days')
  })
})

test('slides and their notes are found by relationship, whatever their parts are called', async () => {
  const page = (kind: string, text: string): string =>
    `<p:sp><p:nvSpPr><p:nvPr><p:ph type="${kind}"/></p:nvPr></p:nvSpPr><a:p><a:r><a:t>${text}</a:t></a:r></a:p></p:sp>`
  const file = zipFile({
    'ppt/presentation.xml':
      '<p:presentation><p:sldIdLst><p:sldId id="256" r:id="rId2"/><p:sldId id="257" r:id="rId1"/></p:sldIdLst></p:presentation>',
    'ppt/_rels/presentation.xml.rels': relationships(
      ['slide', 'slides/slide1.xml'],
      ['slide', 'slides/slide2.xml'],
    ),
    'ppt/slides/slide1.xml': page('body', 'Last'),
    'ppt/slides/slide2.xml': page('title', 'First') + page('sldNum', '1'),
    'ppt/slides/_rels/slide1.xml.rels': relationships([
      'notesSlide',
      '../notesSlides/notesSlide7.xml',
    ]),
    'ppt/notesSlides/notesSlide7.xml': page('body', 'Wave') + page('sldNum', '2'),
  })
  expect(await parse('a.pptx', file)).toEqual([
    { text: 'First', metadata: { slide_number: 1, heading_path: 'First' } },
    { text: 'Last\n\nSpeaker notes: Wave', metadata: { slide_number: 2 } },
  ])
})

test('a shape that is a link keeps its address', async () => {
  const shape = `<p:sp><p:nvSpPr><p:cNvPr><a:hlinkClick r:id="rId1"/></p:cNvPr></p:nvSpPr><a:p><a:r><a:t>Book</a:t></a:r></a:p></p:sp>`
  const pptx = zipFile({
    'ppt/presentation.xml':
      '<p:presentation><p:sldIdLst><p:sldId r:id="rId1"/></p:sldIdLst></p:presentation>',
    'ppt/_rels/presentation.xml.rels': relationships(['slide', 's.xml']),
    'ppt/s.xml': shape,
    'ppt/_rels/s.xml.rels':
      '<Relationship Id="rId1" Target="https://a.example/b" TargetMode="External"/>',
  })
  const odp = odfFile(`<office:presentation><draw:page><draw:rect><text:p>Book</text:p>
    <presentation:event-listener xlink:href="https://a.example/b"/></draw:rect></draw:page></office:presentation>`)
  expect(await parseText('a.pptx', pptx)).toBe('Book (https://a.example/b)')
  expect(await parseText('a.odp', odp)).toBe('Book (https://a.example/b)')
})

describe('Excel', () => {
  test.each([
    ['<c s="1"><v>45356</v></c>', '2024-03-05'],
    ['<c s="2"><v>45356.604166666664</v></c>', '2024-03-05 14:30:00'],
    ['<c s="3"><v>0.375</v></c>', '09:00:00'],
    ['<c s="4"><v>0.07</v></c>', '7%'],
    ['<c s="5"><v>2134</v></c>', '02134'],
    ['<c s="6"><v>12.5</v></c>', '12.5 days'],
    ['<c><f>0.1+0.2</f><v>0.30000000000000004</v></c>', '0.3'],
    ['<c t="e"><v>#DIV/0!</v></c>', '#DIV/0!'],
    ['<c t="b"><v>1</v></c>', 'true'],
    ['<c t="s"><v>0</v></c>', '東京'],
  ])('%s reads as %s', async (cell, shown) => {
    expect(await parseText('a.xlsx', workbookFile({ S: sheetData(['x'], [cell]) }))).toBe(
      `x: ${shown}`,
    )
  })

  test('dates count from 1904 where the workbook says so', async () => {
    const file = workbookFile(
      { S: sheetData(['x'], ['<c s="1"><v>43894</v></c>']) },
      'date1904="1"',
    )
    expect(await parseText('a.xlsx', file)).toBe('x: 2024-03-05')
  })

  test('a merged label belongs to each of its rows, and hidden sheets are left out', async () => {
    const Sales = `${sheetData(['city', 'n'], ['Oslo', 1], ['<c/>', 2])}<mergeCells><mergeCell ref="A2:A3"/></mergeCells>`
    expect(await parse('a.xlsx', workbookFile({ Sales, Hidden: sheetData(['secret']) }))).toEqual([
      {
        text: 'city: Oslo | n: 1\ncity: Oslo | n: 2',
        metadata: { sheet: 'Sales', row_start: 1, row_end: 2 },
      },
    ])
  })
})

describe('EPUB', () => {
  const book = {
    'META-INF/container.xml': '<container><rootfile full-path="book/content.opf"/></container>',
    'book/content.opf': `<package><item id="a" href="a.xhtml"/><item id="z" href="text/z%20z.xhtml"/>
      <spine><itemref idref="z"/><itemref idref="a"/></spine></package>`,
    'book/a.xhtml': '<html><head><title/></head><body><p>Second</p></body></html>',
    'book/text/z z.xhtml': '<p>First</p>',
  }

  test('chapters come in the order of the spine', async () => {
    expect(await parseText('a.epub', zipFile(book))).toBe('First\n\nSecond')
  })

  test('encrypted chapters are refused', async () => {
    const file = zipFile({
      ...book,
      'META-INF/encryption.xml': '<enc:CipherReference URI="book/a.xhtml"/>',
    })
    await expect(parse('a.epub', file)).rejects.toMatchObject({ code: 'password-protected' })
  })
})

test('the unpacked limit holds even when the archive understates its sizes', async () => {
  const honest = zipFile({ 'word/document.xml': paragraph('x'.repeat(200_000)) })
  const lying = Buffer.from(honest)
  lying.writeUInt32LE(10, 22)
  lying.writeUInt32LE(10, lying.lastIndexOf('PK\x01\x02') + 24)
  for (const file of [honest, lying]) {
    await expect(parse('a.docx', file, { unpackedBytes: 100_000 })).rejects.toMatchObject({
      code: 'too-large',
    })
  }
  expect(await parseText('a.docx', honest)).toHaveLength(200_000)
})

test('a part that was changed since it was packed is refused', async () => {
  const parts = { 'word/document.xml': Buffer.from(paragraph('30 days')) }
  const file = Buffer.from(zipSync(parts, { level: 0 }))
  expect(await parseText('a.docx', file)).toBe('30 days')
  file.write('8', file.indexOf('30 days'))
  await expect(parse('a.docx', file)).rejects.toMatchObject({
    code: 'corrupt',
    message: expect.stringContaining('checksum'),
  })
})
