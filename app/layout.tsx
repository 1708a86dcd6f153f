import type { Viewport } from 'next'
import { headers } from 'next/headers'
import type { ReactNode } from 'react'
import { themeScript } from './_chat/shell/theme.ts'
import './globals.css'

export const viewport: Viewport = { interactiveWidget: 'resizes-content' }

/** Otherwise each copy of zod probes for `eval`, which the security policy reports. */
const zodScript = 'globalThis.__zod_globalConfig = { jitless: true };'

export default async function RootLayout({ children }: { children: ReactNode }) {
  const nonce = (await headers()).get('x-nonce') ?? undefined
  return (
    <html lang="en" suppressHydrationWarning>
      <head>
        <script nonce={nonce} suppressHydrationWarning>
          {zodScript + themeScript}
        </script>
      </head>
      <body>{children}</body>
    </html>
  )
}
