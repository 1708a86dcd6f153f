import { flushSync } from 'react-dom'
import { createRoot } from 'react-dom/client'
import ReactMarkdown, { type Components } from 'react-markdown'
import { splitBlocks } from '../markdown/blocks.ts'
import { parserOptions } from '../markdown/parser-options.ts'
import { imageSource, linkTarget } from '../safe-url.ts'

const components: Components = {
  a: ({ href = '', id, children, ...rest }) =>
    !('data-footnote-backref' in rest) && (
      <a id={id} href={linkTarget(href)}>
        {children}
      </a>
    ),
  // What still looks like a citation here has turned out to be prose.
  data: ({ value }) => String(value),
  img({ src, alt = '' }) {
    const source = imageSource(String(src))
    return source ? (
      <img src={source} alt={alt} />
    ) : (
      <a href={linkTarget(String(src))}>{alt || String(src)}</a>
    )
  },
}

function htmlOf(markdown: string): string {
  const container = document.createElement('div')
  const root = createRoot(container)
  flushSync(() =>
    root.render(
      splitBlocks(markdown).map((block, index) => (
        <ReactMarkdown key={index} {...parserOptions(`note${index}-`)} components={components}>
          {block}
        </ReactMarkdown>
      )),
    ),
  )
  const html = container.innerHTML
  root.unmount()
  return html
}

/** A document that runs and loads nothing. A formula is a `code.math-inline` or `.math-display`. */
export function toDocument(text: string, language: string): Document {
  const html = language === 'html' ? text : htmlOf(text)
  const parsed = new DOMParser().parseFromString(html, 'text/html')
  for (const element of parsed.querySelectorAll(
    'script, link, base, meta, iframe, object, embed',
  )) {
    element.remove()
  }
  for (const code of parsed.querySelectorAll('pre > .language-math'))
    code.className = 'math-display'
  return parsed
}
