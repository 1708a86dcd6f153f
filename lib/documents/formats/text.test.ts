import { createHash } from 'node:crypto'
import iconv from 'iconv-lite'
import { expect, test } from 'vitest'
import { parse, parseText } from '../fixtures/parse.ts'
import { decodeText } from './text.ts'

const unicode = ['utf-8', 'utf-16le', 'utf-16be']
const samples: [string, string[]][] = [
  ['item;price\ncrème;2,50', ['cp1252', ...unicode]],
  ['é', ['cp1252']],
  ['Größe: 5 € – “gut”, don’t, ½ °C', ['cp1252', ...unicode]],
  ['können\näöüß', ['cp1252']],
  ['AÇÃO, coração, não é', ['cp1252']],
  ['商品,価格\nりんご,120', ['cp932', ...unicode]],
  ['id,city\n1,東京', ['cp932']],
  ['名前,住所\n髙橋,①番地\nﾃｽﾄ,大阪', ['cp932']],
  ['ｺｰﾄﾞ,ﾅﾏｴ\n1,ﾘﾝｺﾞ', ['cp932']],
  ['こんにちは、世界', ['cp932', ...unicode]],
  ['товар;цена\nхлеб;45\nмолоко;80', ['cp1251', ...unicode]],
  ['名称,价格\n苹果,12\n这是一个测试', ['gbk', ...unicode]],
  ['名稱,價格\n蘋果,12', ['big5']],
  ['이름,가격\n사과,1200', ['euc-kr']],
  [
    'Zażółć gęślą jaźń. Proszę zwrócić towar w ciągu trzydziestu dni od jego otrzymania, a pieniądze zostaną zwrócone na konto.',
    ['cp1250'],
  ],
]

test.each(samples.flatMap(([text, encodings]) => encodings.map((encoding) => [text, encoding])))(
  '%j is read back from %s without a byte-order mark',
  (text, encoding) => {
    expect(decodeText(iconv.encode(text, encoding))).toBe(text)
  },
)

test.each([...unicode, 'utf-32le'])('a byte-order mark names %s and is dropped', (encoding) => {
  expect(decodeText(iconv.encode('crème 😀', encoding, { addBOM: true }))).toBe('crème 😀')
})

test('an accent far into a file still decides its encoding', () => {
  expect(decodeText(iconv.encode(`${'plain '.repeat(50_000)}crème`, 'cp1252')).slice(-5)).toBe(
    'crème',
  )
})

test('every line end becomes one kind, and accents are composed', () => {
  expect(decodeText(Buffer.from('a\r\nb\rc\r\r\ne\u0301\x1a'))).toBe('a\nb\nc\né')
})

test.each(['utf-8', 'utf-16le'])('nothing in %s is parted where one slice ends', (encoding) => {
  // Its length is odd, so slices end at each place in it.
  const written = 'a\r\r\ne\u0301\ufeff\u0323😀\rか\u3099bc'
  const bytes = iconv.encode(written.repeat(40_000), encoding, { addBOM: true })
  expect(decodeText(bytes) === 'a\nẹ\u0301😀\nがbc'.repeat(40_000)).toBe(true)
})

test.each([64, 256, 4096])('%i random bytes are never taken for text', (outputLength) => {
  for (let seed = 0; seed < 100; seed += 1) {
    const junk = createHash('shake256', { outputLength }).update(String(seed)).digest()
    expect(() => decodeText(junk), `seed ${seed}`).toThrow(/binary/)
  }
})

test('a file of zeros is not text', async () => {
  await expect(parse('a.txt', Buffer.alloc(4096))).rejects.toMatchObject({
    code: 'unsupported-format',
  })
})

test('Markdown is cut at headings, but not inside fences or front matter', async () => {
  const fenced = '# Shop\n\n## Returns\n\n```sh\n# comment\n```'
  expect(
    await parse('a.md', `---\n# draft\ntitle: x\n---\n${fenced}\n\nShipping\n--------\nFast.`),
  ).toEqual([
    { text: '---\n# draft\ntitle: x\n---', metadata: {} },
    { text: fenced, metadata: { heading_path: 'Shop > Returns' } },
    { text: 'Shipping\n--------\nFast.', metadata: { heading_path: 'Shop > Shipping' } },
  ])
})

test('HTML gives what a browser shows', async () => {
  const page = `<title>Menu</title><style>p{}</style><script>alert("<p>x")</script><h1>Menu</h1>
    <p>T<b>ea</b> &amp;\n cake<br>daily<p hidden>old<ol><li>One<li><p>Two</ol>
    <table><tr><th>Item<th>Price<tr><td>Tea<td>3</table><pre>a\n  b</pre>`
  expect(await parseText('a.html', page)).toBe(
    'Menu\n\nTea & cake\ndaily\n\n1. One\n\n2. Two\n\nItem | Price\nTea | 3\n\na\n  b',
  )
})

test('HTML is decoded as it declares, unless it was saved again as UTF-8', async () => {
  const page = '<meta charset="koi8-r"><p>да'
  expect(await parseText('a.htm', iconv.encode(page, 'koi8-r'))).toBe('да')
  expect(await parseText('a.htm', page)).toBe('да')
})

test('HTML with thousands of unclosed tags is read', async () => {
  expect(await parseText('a.html', '<font>word '.repeat(5000))).toBe('word '.repeat(5000).trim())
})

test('a stray zero does not turn a text into UTF-16', () => {
  const text = 'Product,Net,Gross\nname,weight,weight\nTea,1.5,2.5\n'
  expect(decodeText(Buffer.from(text.replace('name', 'name\0')))).toBe(text)
})
