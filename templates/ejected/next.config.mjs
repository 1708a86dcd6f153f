import { dirname } from 'node:path'
import { fileURLToPath } from 'node:url'

/** @type {import('next').NextConfig} */
const config = {
  agentRules: false,
  experimental: { agentUpgrade: false },
  poweredByHeader: false,
  // The packages that your workflows import are loaded by Node, as before, and not bundled.
  serverExternalPackages: ['{{externalPackages}}'],
  // `npm run typecheck` checks the types, which tsx never did.
  typescript: { ignoreBuildErrors: true },
  turbopack: {
    root: dirname(fileURLToPath(import.meta.url)),
    // These keep zod out of the page. Each file says why it can.
    resolveAlias: {
      'zod/v4': { browser: './app/_chat/stand-ins/unused-zod.ts' },
      '@ai-sdk/gateway': { browser: './app/_chat/stand-ins/unused-gateway.ts' },
    },
    // The server reads files that no build can foresee, and is deployed with its whole folder.
    ignoreIssue: [{ path: /./, title: /tracing of the whole project/ }],
  },
}

// Set `basePath` above, or this variable. The page reads the variable.
config.basePath ??= process.env.NEXT_PUBLIC_BASE_PATH ?? ''
config.env = { ...config.env, NEXT_PUBLIC_BASE_PATH: config.basePath }

export default config
