// Runs in the browser, in the outer of two frames. A frame's own policy cannot stop it from
// navigating itself; only its parent's can. So previewed code runs one level further in.

import { isRecord } from '../../../core/json.ts'
import { type FrameContent, report, reportTypes } from '../messages.ts'

/** The bundled `inner.ts`, filled in when this file is bundled. */
declare const INNER_SCRIPT: string

let current: HTMLIFrameElement | undefined
let scrollY = 0

function show({ html, ...rest }: FrameContent): void {
  const settings = JSON.stringify({ ...rest, scrollY }).replaceAll('<', '\\u003c')
  const next = document.createElement('iframe')
  next.title = 'Preview'
  next.sandbox.value = 'allow-scripts allow-forms'
  next.srcdoc = `<!doctype html><script type="application/json">${settings}</script><script>${INNER_SCRIPT}</script>${html}`
  // The frame before stays on top until this one has loaded, so that streaming does not flicker.
  next.addEventListener('load', () => {
    while (next.nextElementSibling) next.nextElementSibling.remove()
  })
  document.body.prepend(next)
  current = next
}

function relay(data: unknown): void {
  if (!isRecord(data) || typeof data.detail !== 'string') return
  const type = reportTypes.find((each) => each === data.type)
  if (type === 'scroll') scrollY = Number(data.detail)
  else if (type) report(type, data.detail)
}

addEventListener('message', ({ source, data }: MessageEvent<FrameContent>) => {
  if (source === parent) show(data)
  else if (source === current?.contentWindow) relay(data)
})
addEventListener('securitypolicyviolation', ({ blockedURI }) => {
  report('blocked', blockedURI || 'leaving the preview')
})
report('ready')
