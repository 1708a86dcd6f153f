import fc from 'fast-check'
import { Parser } from 'htmlparser2'
import { createElement } from 'react'
import { renderToStaticMarkup } from 'react-dom/server'
import ReactMarkdown from 'react-markdown'
import { describe, expect, it } from 'vitest'
import { splitBlocks } from '../../app/_chat/markdown/blocks.ts'
import { parserOptions } from '../../app/_chat/markdown/parser-options.ts'
import { TextNode } from '../../lib/documents/index.ts'
import { inertText } from './inert-text.ts'
import { placeOf, quote } from './quote.ts'

/** The elements and the text that the page's Markdown pipeline makes. */
function render(markdown: string): { tags: string[]; text: string } {
  const html = renderToStaticMarkup(
    createElement(ReactMarkdown, parserOptions(''), splitBlocks(markdown).join('\n')),
  )
  const tags = new Set<string>()
  let text = ''
  new Parser({ onopentag: (tag) => tags.add(tag), ontext: (piece) => (text += piece) }).end(html)
  return { tags: [...tags], text: text.replaceAll('\u2060', '') }
}

const marks = fc
  .array(
    fc.constantFrom(
      ...'*_`~|\\$&#<>[]()!:=+-. a1',
      ...[
        '**',
        '$$',
        '```',
        '&amp;',
        '<img src=x>',
        '[citation:a]',
        '【citation:a】',
        '(citation: a)',
        '](x)',
        '1. ',
        '\\(',
        '\\)',
        '\\[',
        '\\]',
      ],
      ...[' https://a.example/b ', ' www.a.example ', ' me@a.example ', 'http://', 'www.', '@'],
    ),
    { maxLength: 12 },
  )
  .map((pieces) => pieces.join(''))

const node = (text: string, metadata = {}) => new TextNode({ text, metadata })

describe('inert text', () => {
  it('shows any line exactly, and as nothing but text', () => {
    fc.assert(
      fc.property(marks, (line) => {
        const { tags, text } = render(inertText(line))
        expect(text).toBe(line.replace(/\s+/g, ' ').trim())
        expect(['p', 'code']).toEqual(expect.arrayContaining(tags))
      }),
      { numRuns: 500, seed: 1 },
    )
  })

  it('leaves ordinary prose as it is', () => {
    const prose =
      'Return unit_price items (unused) within 30 days, for $4.50 & tax [sic], as 2 < 3!'
    expect(inertText(prose)).toBe(prose)
  })
})

describe('a quote', () => {
  it('never leaves its block or holds anything active', () => {
    const harmless = ['blockquote', 'p', 'br', 'code', 'strong', 'ul', 'ol', 'li']
    fc.assert(
      fc.property(
        fc.array(marks, { maxLength: 4 }),
        fc.constantFrom('a.md', 'a.txt', 'a.json'),
        (lines, file_name) => {
          const markdown = quote(node(lines.join('\n'), { file_name }), '')
          expect(markdown).not.toMatch(/^[^>]/m)
          expect(harmless).toEqual(expect.arrayContaining(render(markdown).tags))
        },
      ),
      { numRuns: 300, seed: 1 },
    )
  })

  it("keeps a Markdown file's words and outline, without its marks", () => {
    const text =
      '## Returns\nSend it **within 30 days**, see [the form](https://a.example).\n\n- One\n- Two\n\n| Size | Fee |\n|---|---|\n| S | 4 |'
    expect(quote(node(text, { file_name: 'a.md' }), '').split('\n')).toEqual([
      '> **Returns**',
      '>',
      '> Send it within 30 days, see the form.',
      '>',
      '> - One',
      '> - Two',
      '>',
      '> Size · Fee  ',
      '> S · 4',
    ])
  })

  it('of a JSON record is its title, its prose and a list, with an id only if asked', () => {
    const text = 'id: A17\nlist_price: 6\nquestion: Do you *sharpen*?\nanswer: Yes.\nIn a week.'
    const record = node(text, { file_name: 'faq.json', row_start: 2, row_end: 2 })
    expect(quote(record, 'sharpening').split('\n')).toEqual([
      '> **Do you \\*sharpen\\*?**',
      '>',
      '> Yes.',
      '> In a week.',
      '>',
      '> - List price: 6',
    ])
    expect(quote(record, 'What is a17?')).toContain('- Id: A17')
    expect(placeOf(record)).toBe('faq.json, record 2')
  })

  it("rejoins a PDF's wrapped lines, and keeps its rows apart", () => {
    const page = node('Sow in early\nspring.\nCrop Days\nBean 55', { file_name: 'a.pdf' })
    expect(quote(page, '')).toBe('> Sow in early\n> spring.  \n> Crop Days  \n> Bean 55')
  })

  it('of a long page starts at the paragraph that matches', () => {
    const text = `${'The sky is wide. '.repeat(80)}\n\nTake care. Water twice a week.`
    expect(quote(node(text), 'When to water?')).toBe('> … Take care. Water twice a week.')
  })

  it('of a long table is the whole rows around the one that was asked about', () => {
    const rows = Array.from({ length: 60 }, (_, n) => `order: ${440 + n}; note: Shipped. On time`)
    const markdown = quote(
      node(rows.join('\n'), { row_start: 441, row_end: 500 }),
      'What about order 480?',
    )
    expect(markdown).toContain('> order: 480; note: Shipped. On time  \n')
    expect(markdown).toMatch(/^> … order/)
    expect(markdown).not.toContain('440')
  })

  it.each([
    ['The sky is wide. ', 'Refunds take nine days.', 'When am I refunded?'],
    ['天空很蓝。', '退款需要九天。', '退款要多久？'],
  ])('of long prose finds the sentence that matches', (filler, fact, query) => {
    const markdown = quote(node(`${filler.repeat(300)}${fact} ${filler.repeat(300)}`), query)
    expect(markdown).toContain(fact)
    expect(markdown.length).toBeLessThan(1000)
  })
})

it('names the place of a passage', () => {
  expect(placeOf(node('', { file_name: '*a*.pdf', page_number: 3 }))).toBe('\\*a\\*.pdf, page 3')
  expect(placeOf(node('', { file_name: 'a.xlsx', sheet: 'Q1', row_start: 2, row_end: 9 }))).toBe(
    'a.xlsx, Q1, rows 2–9',
  )
})
