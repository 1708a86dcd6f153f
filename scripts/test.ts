// Runs the unit tests and then the browser tests, installing a browser if there is none.
import { spawnSync } from 'node:child_process'
import { existsSync, rmSync } from 'node:fs'
import { chromium } from '@playwright/test'
import { installedChromium } from '../e2e/support/chromium.ts'
import { runTool } from './run-tool.ts'

const succeeds = (command: string): boolean =>
  spawnSync(command, { shell: true, stdio: 'inherit' }).status === 0

function installChromium(): boolean {
  const canUseApt = process.getuid?.() === 0 && existsSync('/etc/debian_version')
  const apt = 'DEBIAN_FRONTEND=noninteractive apt-get install -y -qq'
  // Ubuntu has no such package.
  const packages = 'chromium-headless-shell fonts-liberation'
  if (canUseApt && succeeds(`apt-get update -qq && ${apt} ${packages}`)) return true
  return succeeds('npx playwright install chromium')
}

if (!installedChromium() && !existsSync(chromium.executablePath()) && !installChromium()) {
  console.error('No Chromium could be installed. Install one, or name yours in CHROMIUM_PATH.')
  process.exit(1)
}

// What `bundleProgram` made of earlier sources.
rmSync('.cache/programs', { recursive: true, force: true })
runTool('../node_modules/vitest/vitest.mjs', ['run', '--project', 'unit', '--project', 'isolated'])
runTool('@playwright/test/cli', ['test', '--grep-invert', '@slow'])
