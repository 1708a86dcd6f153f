import fc from 'fast-check'
import { createElement } from 'react'
import { renderToStaticMarkup } from 'react-dom/server'
import ReactMarkdown from 'react-markdown'
import remarkGfm from 'remark-gfm'
import { expect, test } from 'vitest'
import { splitBlocks } from './blocks.ts'

const html = (text: string): string =>
  renderToStaticMarkup(createElement(ReactMarkdown, { remarkPlugins: [remarkGfm] }, text))

test('cuts between paragraphs, but not inside code or a list', () => {
  expect(splitBlocks('a\n\n```\nb\n\nc\n```\n\n1. d\n\n2. e\n\nf')).toEqual([
    'a\n',
    '```\nb\n\nc\n```\n',
    '1. d\n\n2. e\n',
    'f',
  ])
})

test('renders the same in pieces as whole', () => {
  const block = fc.constantFrom(
    'Words',
    '# Heading',
    '- item',
    '1. item\n\n   more',
    '- item\n  ```\n  a\n\n  b\n  ```',
    '````\n```\n\na\n````',
    '~~~\na\n\n> ~~~\n\nb\n~~~',
    '```py\ndef f():\n    ```\n\nf()\n```',
    '- ```\n  never closed',
    '    code\n\n    more',
    '> quote',
    '| a |\n|---|\n| b |',
    '[link][x]',
    '[x]: /somewhere',
  )
  fc.assert(
    fc.property(fc.array(block), (blocks) => {
      const text = blocks.join('\n\n')
      const pieces = splitBlocks(text).map(html).join('')
      expect(pieces.replaceAll('>\n<', '><')).toBe(html(text).replaceAll('>\n<', '><'))
    }),
  )
})
