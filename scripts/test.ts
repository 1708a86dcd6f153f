// Runs the unit tests and then the browser tests, installing a browser if there is none.
import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { chromium } from '@playwright/test'
import { installedChromium } from '../e2e/support/chromium.ts'
import { runTool } from './run-tool.ts'

const succeeds = (command: string): boolean =>
  spawnSync(command, { shell: true, stdio: 'inherit' }).status === 0

function installChromium(): boolean {
  const canUseApt = process.getuid?.() === 0 && existsSync('/etc/debian_version')
  const apt = 'apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium'
  // Ubuntu's package only points to a snap, so the result is checked.
  if (canUseApt && succeeds(apt) && succeeds('chromium --version')) return true
  return succeeds('npx playwright install chromium')
}

if (!installedChromium() && !existsSync(chromium.executablePath()) && !installChromium()) {
  console.error('No Chromium could be installed. Install one, or name yours in CHROMIUM_PATH.')
  process.exit(1)
}

runTool('../node_modules/vitest/vitest.mjs', ['run', '--project', 'unit'])
runTool('@playwright/test/cli', ['test'])
