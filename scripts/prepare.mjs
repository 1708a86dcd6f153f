// Builds the package when npm packs it, or installs it from git or a folder into another project.
// It is JavaScript because a fresh clone has no dependencies yet.
import { spawnSync } from 'node:child_process'
import { existsSync, realpathSync } from 'node:fs'
import { sep } from 'node:path'

const { npm_command: command, INIT_CWD: calledFrom = '.' } = process.env

// An installed copy is already built. `flowhost init` packs one again.
const isCheckout = existsSync('tsconfig.build.json')
// npm also runs this for `npm ci` and `npx flowhost` in the checkout, which need no build.
const isLocalWork =
  !['pack', 'publish'].includes(command) &&
  (realpathSync(calledFrom) + sep).startsWith(realpathSync('.') + sep)

if (isCheckout && !isLocalWork) {
  // The flags of the npm that called us, such as --dry-run, are not meant for our own install.
  const env = { ...process.env, npm_config_dry_run: 'false', npm_config_global: 'false' }
  for (const args of [['scripts/install.mjs'], ['--import', 'tsx', 'scripts/build.ts']]) {
    // Standard output is npm's: scripts read the tarball's name from it.
    const { status } = spawnSync(process.execPath, args, { env, stdio: ['ignore', 2, 2] })
    if (status !== 0) process.exit(status ?? 1)
  }
}
