import { expect, test } from 'vitest'
import { zipFile } from '../../fixtures/archives.ts'
import { parseText } from '../../fixtures/parse.ts'

test.each([
  [
    '$19<sup>99</sup>, CO<sub>2</sub>, 2<sup>n+1</sup>, 2<sup>nd</sup>, Ace<sup>®</sup><sup>[1]</sup>',
    '$19⁹⁹, CO₂, 2^(n+1), 2nd, Ace®[1]',
  ],
  ['10<span style="vertical-align: super">6</span>', '10⁶'],
  ['<del>$30</del><ins>$20</ins>', '~~$30~~ $20'],
  [
    '<style>.sale .old { text-decoration: line-through } a:hover { vertical-align: sub }</style><p class="sale"><b class="old">3</b>2<p><b class="old">4</b>',
    '~~3~~ 2\n\n4',
  ],
  ['5 <font face="Symbol">m</font>g', '5 µg'],
  [
    '<input type="checkbox">Yes<input type="checkbox" checked>No<input type="password" value="x">',
    '☐ Yes ☒ No',
  ],
  ['<select><option>Cat<option selected>Dog</select>', 'Dog'],
  [
    '<a href="https://a.example/f">this <b>form</b></a>, <a href="https://b.example/">b.example</a>, <a href="#top">top</a>',
    'this form (https://a.example/f), b.example, top',
  ],
  ['<nav><a href="https://a.example">Home</a></nav><a href="javascript:go()">Go</a>', 'Home\n\nGo'],
  ['<base href="https://a.example/x/"><a href="y">Next</a>', 'Next (https://a.example/x/y)'],
  [
    '<math><mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><msup><mi>b</mi><mn>2</mn></msup></mfrac><annotation>tex</annotation></math>',
    '(a+1)/b²',
  ],
  [
    '<ol type="a" start="3"><li>x<ol reversed><li>y<li>z</ol><li value="9">w</ol>',
    'c. x\n\n  2. y\n\n  1. z\n\ni. w',
  ],
  ['Cafe&#769;', 'Café'],
  [`<a href="https://a.example/f?track=${'x'.repeat(250)}">Go</a>`, 'Go (https://a.example/f?…)'],
])('%s reads as %j', async (page, shown) => {
  expect(await parseText('a.html', page)).toBe(shown)
})

test.each([
  [
    'spans',
    '<tr><th>Zone<th>Town<th>Fee<tr><td rowspan=2>North<td>Alby<td>12<tr><td colspan=2>Shut',
    'Zone | Town | Fee\nNorth | Alby | 12\nNorth | Shut | Shut',
  ],
  [
    'a header of two rows',
    '<tr><th rowspan=2>Shop<th colspan=2>Staff<tr><th>Day<th>Night<tr><td>Hill<td>Ann<td>Bo',
    'Shop | Staff Day | Staff Night\nHill | Ann | Bo',
  ],
  [
    'a wide heading over text',
    '<tr><td colspan=2>Name<td>Town<tr><td>Ann<td>Lee<td>Oslo<tr><td>Bo<td>Ek<td>Lund',
    'Name | Name | Town\nAnn | Lee | Oslo\nBo | Ek | Lund',
  ],
  [
    'a title row',
    '<tr><td colspan=9>Fees<tr><td>Town<td>Fee<tr><td>Alby<td>12',
    'Fees\n\nTown | Fee\nAlby | 12',
  ],
  [
    'its foot first',
    '<tfoot><tr><td>Sum<td>3</tfoot><tbody><tr><td rowspan=0>a<td>1<tr><td>2</tbody>',
    'a | 1\na | 2\nSum | 3',
  ],
  [
    'cells outside any row',
    '<thead><th>Town</th><th>Fee</th></thead><td>Alby</td><td>12</td><tr><td>Brant<td>5',
    'Town | Fee\nAlby | 12\nBrant | 5',
  ],
  [
    'text outside any cell',
    'In euros<tr><td>a</td><td>1</td><b>Net</b></tr><form><tr><td>b<td>2</tr></form><p>Due in May',
    'In euros\n\nNet\n\nDue in May\n\na | 1\nb | 2',
  ],
  ['a bar in a cell', '<tr><td>a|b<td>c', 'a\\|b | c'],
])('a table with %s keeps its cells under their columns', async (_, rows, shown) => {
  expect(await parseText('a.html', `<table>${rows}</table>`)).toBe(shown)
})

test('spans that claim millions of places are refused', async () => {
  const page = `<table><tr>${'<td colspan=1000 rowspan=0>x'.repeat(20)}${'<tr>'.repeat(1000)}</table>`
  await expect(parseText('a.html', page)).rejects.toMatchObject({ code: 'too-large' })
})

test("a book's style sheet raises its text", async () => {
  const book = zipFile({
    'META-INF/container.xml': '<container><rootfile full-path="content.opf"/></container>',
    'content.opf': '<package><item id="a" href="text/a.xhtml"/><itemref idref="a"/></package>',
    'text/a.xhtml': '<link rel="stylesheet" href="../book.css"/><p>10<span class="up">6</span></p>',
    'book.css': '@charset "utf-8"; /* notes */ span.up { vertical-align: super; }',
  })
  expect(await parseText('a.epub', book)).toBe('10⁶')
})

test('Markdown gets the numbers and the tables that a renderer would show', async () => {
  const source =
    '1. a\n   1. x\n   1. y\n1. b\n\nText\n\n1. c\n<table><tr><td rowspan=2>N<td>1\n<tr><td>2</table>\n```\n1. d\n1. e\n```'
  expect(await parseText('a.md', source)).toBe(
    '1. a\n   1. x\n   2. y\n2. b\n\nText\n\n1. c\n\nN | 1\nN | 2\n\n```\n1. d\n1. e\n```',
  )
})
