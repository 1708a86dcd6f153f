import { expect, test } from 'vitest'
import { oleFile, paragraph, run, wordFile } from '../../fixtures/archives.ts'
import { parseText, parseWithWarnings } from '../../fixtures/parse.ts'
import { sample } from '../../fixtures/samples.ts'

const mark = (type: string, data = '') =>
  `<w:r><w:fldChar w:fldCharType="${type}"><w:ffData>${data}</w:ffData></w:fldChar></w:r>`
const code = (text: string) => `<w:r><w:instrText>${text}</w:instrText></w:r>`
const math = (text: string) => `<m:r><m:t>${text}</m:t></m:r>`

test.each([
  ['<w:r><w:sym w:font="Symbol" w:char="F0A3"/></w:r>', '≤'],
  ['<w:r><w:sym w:font="Wingdings 2" w:char="F052"/></w:r>', '☑'],
  [run('10') + run('6', '<w:position w:val="8"/>'), '10⁶'],
  [run('10') + run('6', '<w:rStyle w:val="Raised"/>'), '10⁶'],
  [run('30', '<w:strike w:val="0"/>'), '30'],
  [
    mark('begin', '<w:checkBox><w:default w:val="1"/></w:checkBox>') +
      code('FORMCHECKBOX') +
      mark('end'),
    '☒',
  ],
  [
    mark('begin', '<w:checkBox><w:default w:val="1"/><w:checked w:val="0"/></w:checkBox>') +
      mark('end'),
    '☐',
  ],
  [
    mark(
      'begin',
      '<w:ddList><w:result w:val="1"/><w:listEntry w:val="Cat"/><w:listEntry w:val="Dog"/></w:ddList>',
    ) + mark('end'),
    'Dog',
  ],
  [
    `<w:sdt><w:sdtPr><w14:checkbox><w14:checked w14:val="1"/></w14:checkbox></w:sdtPr><w:sdtContent>${run('þ')}</w:sdtContent></w:sdt>`,
    '☒',
  ],
  [
    mark('begin') +
      code('HYPERLINK "https://a.ex') +
      code('ample" \\l "b"') +
      mark('separate') +
      run('form') +
      mark('end') +
      run('.'),
    'form (https://a.example#b).',
  ],
  [`<w:fldSimple w:instr='HYPERLINK \\l "top"'>${run('above')}</w:fldSimple>`, 'above'],
  [mark('begin') + code('SYMBOL 109 \\f "Symbol" \\s 10') + mark('end'), 'µ'],
  [mark('begin') + code('EQ \\f(3,4)') + mark('end'), '3/4'],
  [
    `${run('2')}<m:oMath><m:f><m:num>${math('3')}</m:num><m:den>${math('4')}</m:den></m:f></m:oMath>`,
    '2 3/4',
  ],
  [
    `<m:oMath><m:rad><m:deg>${math('3')}</m:deg><m:e>${math('x+1')}</m:e></m:rad></m:oMath>`,
    '³√(x+1)',
  ],
  [run('CO') + run('2', '<w:position w:val="-2"/>') + run('e'), 'CO₂e'],
  [run('Room ') + run('12', '<w:position w:val="2"/>'), 'Room 12'],
  [
    `<m:oMath><m:m><m:mr><m:e>${math('1')}</m:e><m:e>${math('2')}</m:e></m:mr><m:mr><m:e>${math('3')}</m:e></m:mr></m:m></m:oMath>`,
    '[1, 2; 3]',
  ],
])('%s reads as %s', async (content, shown) => {
  const styles =
    '<w:style w:styleId="Raised"><w:basedOn w:val="Raised"/><w:rPr><w:vertAlign w:val="superscript"/></w:rPr></w:style>'
  expect(await parseText('a.docx', wordFile(`<w:p>${content}</w:p>`, { styles }))).toBe(shown)
})

test('a field that is never closed does not hide the rest of the text', async () => {
  expect(
    await parseText('a.docx', wordFile(`<w:p>${mark('begin')}</w:p>${paragraph('Rest')}`)),
  ).toBe('Rest')
})

test('a list counts on over other paragraphs, and starts again where the file says so', async () => {
  const numbering = `<w:abstractNum w:abstractNumId="1"><w:lvl w:ilvl="0"><w:start w:val="4"/><w:numFmt w:val="upperRoman"/><w:lvlText w:val="%1."/></w:lvl></w:abstractNum>
    <w:num w:numId="1"><w:abstractNumId w:val="1"/></w:num>
    <w:num w:numId="2"><w:abstractNumId w:val="1"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>`
  const body = [1, 0, 1, 2, 2].map((list) =>
    paragraph('x', `<w:numPr><w:numId w:val="${list}"/></w:numPr>`),
  )
  expect(await parseText('a.docx', wordFile(body.join(''), { numbering }))).toBe(
    'IV. x\n\nx\n\nV. x\n\nI. x\n\nII. x',
  )
})

test('a row that starts further right keeps its cells under their columns', async () => {
  const cells = (...texts: string[]) =>
    texts.map((text) => `<w:tc>${paragraph(text)}</w:tc>`).join('')
  const table = `<w:tbl><w:tr>${cells('A', 'B')}</w:tr><w:tr><w:trPr><w:gridBefore w:val="1"/></w:trPr>${cells('b')}</w:tr></w:tbl>`
  expect(await parseText('a.docx', wordFile(table))).toBe('A | B\n| b')
})

test('an embedded workbook is read, and an object that cannot be is marked and reported', async () => {
  const body = `<w:p>${run('See ')}<w:r><w:object><o:OLEObject r:id="rId1"/></w:object></w:r></w:p>`
  expect(await parseText('a.docx', wordFile(body, { oleObject: sample('xls') }))).toContain(
    'Room: Elm | Mon: Closed',
  )
  expect(
    await parseWithWarnings('a.docx', wordFile(body, { oleObject: oleFile({ Visio: 'x' }) })),
  ).toMatchObject({
    sections: [{ text: 'See [unread object]' }],
    warnings: [expect.stringContaining('An embedded object was left out')],
  })
})
