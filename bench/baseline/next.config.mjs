import { fileURLToPath } from 'node:url'

const config = {
  agentRules: false,
  typescript: { ignoreBuildErrors: true, tsconfigPath: '../tsconfig.json' },
  turbopack: { root: fileURLToPath(new URL('../..', import.meta.url)) },
}

export default config
