import { defineConfig } from '@playwright/test'
import { launchOptions } from './e2e/support/chromium.ts'
import { firefox } from './e2e/support/firefox.ts'

export default defineConfig({
  testDir: 'e2e',
  testMatch: '**/*.spec.ts',
  workers: 2,
  retries: 0,
  forbidOnly: Boolean(process.env.CI),
  timeout: 90_000,
  expect: { timeout: 20_000 },
  reporter: 'list',
  use: {
    ...(process.env.E2E_BROWSER === 'firefox'
      ? firefox
      : { browserName: 'chromium', launchOptions }),
    viewport: { width: 1280, height: 800 },
    locale: 'en-US',
    reducedMotion: 'reduce',
    actionTimeout: 20_000,
    screenshot: 'only-on-failure',
  },
})
