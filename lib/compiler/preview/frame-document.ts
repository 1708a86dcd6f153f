import { bundle, frameModule } from './bundle.ts'

/** The headers that confine the frame. The frame within it inherits them. */
export const frameHeaders = (frameAncestors: string[]): Record<string, string> => ({
  'Content-Type': 'text/html; charset=utf-8',
  'Content-Security-Policy': [
    // Without `allow-forms` no submit event would fire. `form-action` stops the submission itself.
    'sandbox allow-scripts allow-forms',
    "default-src 'none'",
    "script-src 'unsafe-inline' 'unsafe-eval'",
    "style-src 'unsafe-inline'",
    'img-src data: blob:',
    'media-src data: blob:',
    'font-src data:',
    "form-action 'none'",
    "base-uri 'none'",
    // A browser checks every frame above this one, up to a site that embeds the page.
    ["frame-ancestors 'self'", ...frameAncestors].join(' '),
  ].join('; '),
  // A content security policy covers neither WebRTC nor connections opened ahead of a request.
  'Connection-Allowlist': '()',
  'X-DNS-Prefetch-Control': 'off',
  'Referrer-Policy': 'no-referrer',
  'Cache-Control': 'no-cache',
})

const styles = `html, body, iframe { width: 100%; height: 100%; margin: 0; border: 0 }
  iframe { position: fixed; inset: 0; background: #fff }`

/** The frame's own page. It is the same for every preview, whose content arrives as a message. */
export async function frameDocument(): Promise<string> {
  const inner = await bundle({ entryPoints: [frameModule('inner')] })
  const outer = await bundle({
    entryPoints: [frameModule('outer')],
    define: { INNER_SCRIPT: JSON.stringify(inner) },
  })
  return `<!doctype html><html lang="en"><title>Preview</title><style>${styles}</style><body><script>${outer}</script>`
}
