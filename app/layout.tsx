import type { Metadata, Viewport } from 'next'
import { headers } from 'next/headers'
import type { ReactNode } from 'react'
import { preload } from 'react-dom'
import { accentStyle } from '../lib/server/accent.ts'
import { pageOptions } from '../lib/server/dispatch.ts'
import { imageAddress } from '../lib/server/page-images.ts'
import { directionOf } from './_chat/text/language.ts'
import { themeScript } from './_chat/theme/theme.ts'
import { pageText } from './_server/page-text.ts'
import './globals.css'

export const viewport: Viewport = { interactiveWidget: 'resizes-content' }

/** Without a favicon of its own, the page has `icon.svg`. */
export async function generateMetadata(): Promise<Metadata> {
  const options = pageOptions(await headers())
  const icon = imageAddress(options, 'favicon', options.basePath)
  return icon ? { icons: { icon } } : {}
}

/** Otherwise each copy of zod probes for `eval`, which the security policy reports. */
const zodScript = 'globalThis.__zod_globalConfig = { jitless: true };'

export default async function RootLayout({ children }: { children: ReactNode }) {
  const request = await headers()
  const nonce = request.get('x-nonce') ?? undefined
  const { basePath, uiConfig } = pageOptions(request)
  const { locale, t, address } = await pageText(request)
  if (address) preload(address, { as: 'fetch', crossOrigin: 'anonymous' })
  return (
    <html
      lang={locale}
      dir={directionOf(locale)}
      data-base-path={basePath}
      data-catalogue={address}
      suppressHydrationWarning
    >
      <head>
        <script nonce={nonce} suppressHydrationWarning>
          {zodScript + themeScript}
        </script>
        {uiConfig.accentColor && <style>{accentStyle(uiConfig.accentColor)}</style>}
      </head>
      <body>
        <noscript className="block p-6 text-center">{t('This page needs JavaScript.')}</noscript>
        {children}
      </body>
    </html>
  )
}
