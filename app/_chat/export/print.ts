import katex from 'katex'
import { proseStyles } from '@/lib/compiler/preview/frame/prose.ts'

const frameId = 'canvas-print'

const paperStyles = `
@page { margin: 2cm }
body { max-width: none; padding: 0; font-size: 11pt }
pre { white-space: pre-wrap }
h1, h2, h3, h4 { break-after: avoid }
tr, img { break-inside: avoid }`

/** Opens the browser's print dialog for this document alone, under `title`. */
export function print(page: Document, title: string): void {
  for (const code of page.querySelectorAll('code.math-inline, code.math-display')) {
    const formula = document.createElement('span')
    const displayMode = code.className === 'math-display'
    const options = { output: 'mathml', throwOnError: false, strict: 'ignore' } as const
    katex.render(code.textContent, formula, { ...options, displayMode })
    code.replaceWith(formula)
  }
  if (!page.querySelector('style')) {
    const style = Object.assign(page.createElement('style'), {
      textContent: proseStyles + paperStyles,
    })
    page.head.append(style)
    for (const block of page.body.children)
      if (!block.hasAttribute('dir')) block.setAttribute('dir', 'auto')
  }
  page.title = title

  // Not all browsers tell when printing has ended, so the frame stays until the next one comes.
  document.getElementById(frameId)?.remove()
  const frame = Object.assign(document.createElement('iframe'), { id: frameId, title, inert: true })
  frame.style.cssText = 'position: fixed; width: 0; height: 0; border: 0'
  // With no `allow-scripts`, nothing in it can use the origin that this page needs to print it.
  frame.sandbox.value = 'allow-same-origin allow-modals'
  frame.srcdoc = `<!doctype html>${page.documentElement.outerHTML}`
  frame.addEventListener('load', () => frame.contentWindow?.print(), { once: true })
  document.body.append(frame)
}
