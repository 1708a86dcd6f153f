import { onPath } from './on-path.ts'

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
  return process.env.CHROMIUM_PATH || onPath(...names)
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
