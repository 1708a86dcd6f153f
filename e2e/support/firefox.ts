import type { Page, PlaywrightWorkerOptions } from '@playwright/test'
import { onPath } from './on-path.ts'

export const isFirefox = (page: Page): boolean =>
  page.context().browser()?.browserType().name() === 'firefox'

/**
 * An installed Firefox, driven over WebDriver BiDi. From 1.65 on, Playwright opens each context
 * with `emulation.setMediaFeaturesOverride`, which Firefox 153 ESR lacks, so it is held at 1.64.
 */
export const firefox = {
  browserName: 'firefox',
  channel: 'moz-firefox',
  launchOptions: {
    executablePath: process.env.FIREFOX_PATH || onPath('firefox-esr', 'firefox'),
    firefoxUserPrefs: {
      // `reducedMotion` does not reach Firefox, and axe would measure colours as they fade.
      'ui.prefersReducedMotion': 1,
      // The tests need no names, and without them Firefox reaches none of its maker's services.
      'network.dns.disabled': true,
      'network.trr.mode': 5,
      'network.proxy.type': 0,
      'network.captive-portal-service.enabled': false,
      'dom.push.connection.enabled': false,
    },
  },
} satisfies Partial<PlaywrightWorkerOptions>
