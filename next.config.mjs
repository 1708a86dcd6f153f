import { dirname } from 'node:path'
import { fileURLToPath } from 'node:url'

/** @type {import('next').NextConfig} */
const config = {
  agentRules: false,
  experimental: {
    // Nothing may be written inside the installed package, where Next would keep these two caches.
    agentUpgrade: false,
    isrFlushToDisk: false,
    // The API needs none of the pages, so each loads with its first request.
    preloadEntriesOnStart: false,
  },
  images: { unoptimized: true },
  poweredByHeader: false,
  // `npm run lint` checks the types, so that a first `npm start` need not wait for that.
  typescript: { ignoreBuildErrors: true },
  turbopack: {
    root: dirname(fileURLToPath(import.meta.url)),
    // These keep zod out of the page. Each file says why it can.
    resolveAlias: {
      'zod/v4': { browser: './app/_chat/stand-ins/unused-zod.ts' },
      '@ai-sdk/gateway': { browser: './app/_chat/stand-ins/unused-gateway.ts' },
    },
  },
}

export default config
