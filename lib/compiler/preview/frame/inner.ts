// Runs in the browser, before the previewed code and with no more rights than it has. Nothing here
// is relied on for safety: it makes a sandbox feel like a page, and reports what goes wrong.

import { type FrameContent, report } from '../messages.ts'
import { detailOf, selectedPassage } from '../selection.ts'
import { citationStyles, numberCitations } from './citations.ts'
import { proseStyles } from './prose.ts'
import { installStandIns } from './stand-ins.ts'

function readSettings(): Omit<FrameContent, 'html'> {
  const [settings, self] = document.scripts
  const json = settings?.text ?? '{}'
  settings?.remove()
  self?.remove()
  return JSON.parse(json) as Omit<FrameContent, 'html'>
}

/** Links resolve against the outer frame's address here, so even `#part` would leave the page. */
function followLink(event: MouseEvent): void {
  const href = event.target instanceof Element && event.target.closest('a')?.getAttribute('href')
  if (typeof href !== 'string' || event.defaultPrevented || /^javascript:/i.test(href)) return
  event.preventDefault()
  if (href.startsWith('#')) location.href = `about:srcdoc${href}`
  else if (href) report('link', href)
}

function add(tag: 'style' | 'script', textContent: string): void {
  document.head.append(Object.assign(document.createElement(tag), { textContent }))
}

const { script, css = '', prose, citations = [], scrollY: top = 0 } = readSettings()

installStandIns()
add('style', css + (prose ? proseStyles : '') + citationStyles)

addEventListener('error', ({ error, message }) => report('error', error ? String(error) : message))
addEventListener('unhandledrejection', ({ reason }) => report('error', String(reason)))
addEventListener('securitypolicyviolation', ({ blockedURI }) => report('blocked', blockedURI))
addEventListener('scroll', () => report('scroll', String(scrollY)))
document.addEventListener('selectionchange', () => {
  const passage = selectedPassage(document.body)
  if (passage) report('selection', detailOf(passage))
})
addEventListener('click', followLink)
addEventListener('submit', (event) => {
  const closesDialog = event.target instanceof HTMLFormElement && event.target.method === 'dialog'
  if (!closesDialog) event.preventDefault()
})
addEventListener('DOMContentLoaded', () => {
  if (prose || citations.length > 0) numberCitations(citations)
  if (script) add('script', script)
  scrollTo({ top, behavior: 'instant' })
})
