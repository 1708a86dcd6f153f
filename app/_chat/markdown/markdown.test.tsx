import fc from 'fast-check'
import { renderToStaticMarkup } from 'react-dom/server'
import { describe, expect, test, vi } from 'vitest'
import { type CanvasActions, CanvasActionsContext } from '../canvas/canvas-context.ts'
import { Markdown } from './markdown.tsx'

const sources = ['a', 'b', '__init__.py'].map((id) => ({ id, fileName: id }))

function fullHtml(...texts: string[]): string {
  return renderToStaticMarkup(
    <CanvasActionsContext value={{} as CanvasActions}>
      {texts.map((content, index) => (
        <Markdown key={index} content={content} sources={sources} />
      ))}
    </CanvasActionsContext>,
  )
}

/** The page's HTML, with no attributes but `href`, and `{1}` for a citation. */
function html(text: string): string {
  return fullHtml(text)
    .replace(/<span><button[^>]*>(\d+)<\/button><\/span>/g, '{$1}')
    .replace(/ (?!href)[\w-]+="[^"]*"|<\/?(?:div|thead|tbody)[^>]*>/g, '')
    .replace(/(?<=>)\n+(?=<)/g, '')
    .replaceAll('&lt;', '‹')
    .replaceAll('&gt;', '›')
    .replaceAll('&amp;', '&')
}

const table = (...rows: string[]) => ['| A | B |', '|---|---|', ...rows].join('\n')
const cells = (text: string) => Array.from(html(text).matchAll(/<td>(.*?)<\/td>/gs), ([, td]) => td)

// KaTeX draws in the browser. Here a formula shows what it was given.
vi.mock('react', async (original) => ({
  ...(await original<object>()),
  lazy:
    () =>
    ({ tex, isBlock, code }: { tex?: string; isBlock?: boolean; code?: string }) =>
      code ?? (isBlock ? `⟦${tex}⟧` : `⟨${tex}⟩`),
}))

const displayed = [
  ['$$ T = 100\n- 20 + 5\n$$', 'T = 100\n- 20 + 5'],
  [
    '$$\\begin{aligned}\na &= b \\\\\n    c &= d\n\\end{aligned}$$',
    '\\begin{aligned}\na &= b \\\\\nc &= d\n\\end{aligned}',
  ],
  ['\\[ \\begin{pmatrix}\n1 & 2 \\\\[2pt]\n3 & 4\n\\end{pmatrix} \\]'],
  ['\\[ a < b \\]', 'a ‹ b'],
  ['\\[\na\n=\nb\n\\]'],
  ['$$\na = 1\n\n+ b\n> c\n$$', 'a = 1\n\n+ b\n› c'],
  ['$$\na = b$$'],
  ['$$a$$'],
  ['\\[ x \\]'],
  ['\\[f(x)\\]'],
  ['$$ \\text{the cost of each item} = \\$5 $$'],
  ['\\begin{align*}\na &= b\n\\end{align*}', '\\begin{align*}\na &= b\n\\end{align*}'],
].map(([text = '', tex = text.slice(2, -2).trim()]) => [text, tex] as const)

describe('maths', () => {
  test.each(displayed)('%j is displayed whole', (text, tex) => {
    expect(html(`Before\n${text}\n---`)).toBe(`<p>Before</p><p>⟦${tex}⟧</p><hr/>`)
  })

  test.each(displayed)('%j is never typeset or read as Markdown in part', (text) => {
    for (let length = 1; length < text.length; length++) {
      expect(html(`Before\n\n${text.slice(0, length)}`)).not.toMatch(/[⟦⟨]|<(li|h\d|pre|block|em)/)
    }
  })

  test.each([
    ['So \\(a^2\\), $x$ and $y_1 + 2$.', 'So ⟨a^2⟩, ⟨x⟩ and ⟨y_1 + 2⟩.'],
    ['$x^*$ and $y^*$, $Cl^-$', '⟨x^*⟩ and ⟨y^*⟩, ⟨Cl^-⟩'],
    ['$2 dx$, $2 xy + 1$, $3 sin x$, $5$', '⟨2 dx⟩, ⟨2 xy + 1⟩, ⟨3 sin x⟩, ⟨5⟩'],
    ['If \\[ a < b \\] or \\[a>b\\] or $$c$$.', 'If ⟨a ‹ b⟩ or ⟨a›b⟩ or ⟨c⟩.'],
    ['H$_2$O, 5 $\\mu$m, the $n$th', 'H⟨_2⟩O, 5 ⟨\\mu⟩m, the ⟨n⟩th'],
    ['Let $ x = 1 $ and $ y $.', 'Let ⟨x = 1⟩ and ⟨y⟩.'],
    ['It is $5, so $x = 5$.', 'It is $5, so ⟨x = 5⟩.'],
    ['**$a*b$** 设$x$为', '<strong>⟨a*b⟩</strong> 设⟨x⟩为'],
    ['So \\(a\n- b\\) holds', 'So ⟨a\n- b⟩ holds'],
    ['Then: $$ a = 1\n- 2 $$ holds', 'Then: ⟦a = 1\n- 2⟧ holds'],
    ['Then $$\nx\n$$ holds', 'Then ⟦x⟧ holds'],
    ['$$ a = 1 [citation:a] $$', '⟦a = 1⟧{1}'],
  ])('is found in %j', (text, shown) => {
    expect(html(text)).toBe(`<p>${shown}</p>`)
  })

  test.each([
    '$2 and $3',
    'Tea is $3 and cake is $5.',
    'From $3-$5, $3–$5, $3/$5, $3,$4 or 3$ and 5$',
    'It is $5 or 6$, $5 ou 6$, and $20 per month in US$ terms',
    'It costs $5 (US$) or $ 5 and $ 6',
    '售价$5，折后3$。',
    'Use $HOME/$USER, or ${a}${b}',
    'Cheap ($), mid ($$), also mid ($$), dear ($$$)',
    'Run $ export A=1 and then $ ls',
  ])('%j stays text, also while it streams', (text) => {
    for (let length = 1; length <= text.length; length++) {
      expect(html(text.slice(0, length))).toBe(`<p>${text.slice(0, length).trim()}</p>`)
    }
  })

  test.each([
    '$_GET and $_POST',
    '**$3** or **$x**',
    '- Tea: $$\n- Cake: $$',
    '`$a$` and `\\(b\\)`',
    '`a\n$b$`',
    '```\necho $a$ \\(b\\)\n```',
    '    \\(indented\\)',
    'See \\[1\\], \\[sic\\], \\[my\\_file\\] and \\[ \\]',
    '\\[1\\]',
    '\\$a\\$',
    '![$x$ [citation:a]](data:image/png,)',
    'https://example.com/$a$/b',
  ])('is not found in %j', (text) => {
    expect(html(text)).not.toMatch(/[⟦⟨]|lifted/)
  })

  test('keeps its place in lists and quotations', () => {
    expect(html('1. One\n   $$ a\n   - b $$\n2. Two')).toBe(
      '<ol><li>One\n⟦a\n- b⟧</li><li>Two</li></ol>',
    )
    expect(html('> $$\n> a > b\n> $$')).toBe('<blockquote><p>⟦a › b⟧</p></blockquote>')
  })

  test('that is never closed takes no more than its paragraph', () => {
    expect(html('$$ a = 1\n\nThis is the **next** one of them all.\n\n$$b$$')).toBe(
      '<p><code>$$ a = 1</code></p><p>This is the <strong>next</strong> one of them all.</p><p>⟦b⟧</p>',
    )
  })
})

describe('a table cell', () => {
  test.each([
    ['| $|x|$ | $P(A | B)$ |', ['⟨|x|⟩', '⟨P(A | B)⟩']],
    ['| \\(|x| + \\|y\\|\\) | $$|z|$$ |', ['⟨|x| + \\|y\\|⟩', '⟨|z|⟩']],
    ['| `a | b` | `c \\| d` |', ['<code>a | b</code>', '<code>c | d</code>']],
    ['| $5 | 6$ |', ['$5', '6$']],
    ['| $$ | $$ |', ['$$', '$$']],
    ['| a<br>b | **c<BR />d** |', ['a<br/>\nb', '<strong>c<br/>\nd</strong>']],
    ['| `<br>` | <b>x</b> |', ['<code>‹br›</code>', '‹b›x‹/b›']],
    ['| [citation:a, b] | x [citation:b] |', ['{1}{2}', 'x{2}']],
  ])('in %j is as meant', (row, expected) => {
    expect(cells(table(row))).toEqual(expected)
  })

  test('of the header may hold bars too', () => {
    expect(html('| $|x|$ | B |\n|---|---|')).toBe(
      '<table><tr><th>⟨|x|⟩</th><th>B</th></tr></table>',
    )
  })
})

test('each text links to its own footnotes, and no id is used twice', () => {
  const page = fullHtml('One[^1]\n\n[^1]: First', 'Two[^1]\n\n[^1]: Second')
  const ids = (text: string) => Array.from(text.matchAll(/ id="(.+?)"/g), ([, id]) => id)
  expect(new Set(ids(page)).size).toBe(6)
  for (const text of page.split('<div class="markdown">').slice(1)) {
    const targets = Array.from(text.matchAll(/(?:href="#|describedby=")(.+?)"/g), ([, id]) => id)
    expect(targets.sort()).toEqual(ids(text).sort())
  }
})

const link = (url: string, href = url) => `<a href="${encodeURI(href)}">${url}</a>`
const page = 'https://a.example/b'

test.each([
  [`见${page}，然后**继续**。`, `见${link(page)}，然后<strong>继续</strong>。`],
  [`（${page}）或${page}。`, `（${link(page)}）或${link(page)}。`],
  [`「${page}」、“${page}”`, `「${link(page)}」、“${link(page)}”`],
  [`${page}، ثم`, `${link(page)}، ثم`],
  [`**${page}**：好`, `<strong>${link(page)}</strong>：好`],
  ['见 www.a.example！好', `见 ${link('www.a.example', 'http://www.a.example/')}！好`],
  ['见https://a.example了解', `见${link('https://a.example', 'https://a.example/')}了解`],
  [`${page}를 보세요`, `${link(page)}를 보세요`],
  [`${page}/에서는 됩니다`, `${link(`${page}/`)}에서는 됩니다`],
  [`${page}?c=1입니다.`, `${link(`${page}?c=1`)}입니다.`],
  [`**${page}**은 좋다`, `<strong>${link(page)}</strong>은 좋다`],
  [`(${page})가 좋다`, `(${link(page)})가 좋다`],
  [`${page}を見る`, `${link(page)}を見る`],
  ...['LG전자', '제2차_세계_대전', '은', 'A이론'].map((title) => [
    `${page}/${title}`,
    link(`${page}/${title}`),
  ]),
  [`${page}/北京。好`, `${link(`${page}/北京`)}。好`],
  [`${page}/ジョン・レノン_(歌手)`, link(`${page}/ジョン・レノン_(歌手)`)],
  [`<${page}，c>`, link(`${page}，c`)],
  [`[${page}，c](${page}，c)`, link(`${page}，c`)],
  [`${page}[citation:a]`, `${link(page)}{1}`],
])('the link in %j ends where it should', (text, shown) => {
  expect(html(text)).toBe(`<p>${shown}</p>`)
})

test.each([
  ['B [citation:b], X [citation:x], A [citation:a][citation:b].', 'B{1}, X, A{2}{1}.'],
  ['是【citation:a】。Both [citation:b, citation:a] [citation:a,b]', '是{1}。Both{2}{1}{1}{2}'],
  ['**Yes.**[citation:__init__.py]', '<strong>Yes.</strong>{1}'],
  ['Yes \\[citation:a\\] [citation:b]()', 'Yes{1}{2}'],
  ['[citation:a]: yes', '{1}: yes'],
  ['Yes (citation: a), no (citation: Smith)', 'Yes {1}, no (citation: Smith)'],
  ['`[citation:a]` [citation:b]', '<code>[citation:a]</code>{1}'],
])('the citations in %j are numbered', (text, shown) => {
  expect(html(text)).toBe(`<p>${shown}</p>`)
})

test.each([
  '```py\ndef f():\n    ```\n    pass\n```',
  '> ```\n> never closed',
  '- ```\n  never closed',
  '- a\n\n\t```\n\tb\n\t```',
])('the text after the code in %j is prose', (code) => {
  expect(html(`${code}\n\nSo $x$ [citation:a].`)).toContain('<p>So ⟨x⟩{1}.</p>')
})

test('no stand-in ever shows, whatever surrounds it', () => {
  const token = fc.constantFrom(
    ...'$`\\[]()<>|!*_"\n x，:',
    ...['$$', '$x$', '\\(x\\)', '[citation:a]', '\n\n', '```', '    ', '- ', '> ', page, '<a '],
    '\n|-|-|\n',
  )
  fc.assert(
    fc.property(fc.array(token, { maxLength: 14, size: 'max' }), (tokens) => {
      expect(fullHtml(tokens.join(''))).not.toContain('lifted')
    }),
    { numRuns: 300, seed: 1 },
  )
})
