import type { Viewport } from 'next'
import { headers } from 'next/headers'
import type { ReactNode } from 'react'
import { pageOptions } from '../lib/server/dispatch.ts'
import { themeScript } from './_chat/shell/theme.ts'
import './globals.css'

export const viewport: Viewport = { interactiveWidget: 'resizes-content' }

/** Otherwise each copy of zod probes for `eval`, which the security policy reports. */
const zodScript = 'globalThis.__zod_globalConfig = { jitless: true };'

export default async function RootLayout({ children }: { children: ReactNode }) {
  const request = await headers()
  const nonce = request.get('x-nonce') ?? undefined
  return (
    <html lang="en" data-base-path={pageOptions(request).basePath} suppressHydrationWarning>
      <head>
        <script nonce={nonce} suppressHydrationWarning>
          {zodScript + themeScript}
        </script>
      </head>
      <body>{children}</body>
    </html>
  )
}
