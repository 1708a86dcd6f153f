/** The answer to `POST /api/preview`. */
export interface CompiledPreview {
  script?: string
  css: string
}

/** What the page sends to the frame. */
export interface FrameContent extends Partial<CompiledPreview> {
  html: string
  /** Adds readable defaults, for a document that brings no styles. */
  prose?: boolean
  /** Source number `n` is at index `n - 1`. */
  citations?: [id: string, label: string, passage: string][]
  scrollY?: number
}

export const reportTypes = [
  'ready',
  'error',
  'blocked',
  'link',
  'alert',
  'citation',
  'scroll',
  'selection',
] as const

/** What the frame sends back. Previewed code can forge one, so `detail` is only ever text. */
export interface FrameReport {
  type: (typeof reportTypes)[number]
  detail: string
}

/** Tells the parent frame. Neither has an origin that could be named as the target. */
export function report(type: FrameReport['type'], detail = ''): void {
  const longest = type === 'selection' ? 100_000 : 2000
  parent.postMessage({ type, detail: detail.slice(0, longest) } satisfies FrameReport, '*')
}
