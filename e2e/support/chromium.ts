import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'

/** The headless shell comes first, since it opens a page with far less work than a whole browser. */
const names = [
  'chromium-headless-shell',
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
]

/** The browser named by `CHROMIUM_PATH` or found on the `PATH`. Without one, Playwright's is used. */
export function installedChromium(): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean)
  const candidates = names.flatMap((name) => folders.map((folder) => join(folder, name)))
  return process.env.CHROMIUM_PATH || candidates.find((path) => existsSync(path))
}

export const launchOptions = {
  executablePath: installedChromium(),
  args: [
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-gpu',
    '--disable-quic',
    '--disable-sync',
  ],
}
