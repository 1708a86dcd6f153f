import { expect, it, onTestFinished, vi } from 'vitest'
import { temporaryProject } from '../../test/temporary-folder.ts'
import { logger } from '../core/log.ts'
import type { UIConfig } from './ui-config.ts'
import { warnOfIdleStrings } from './ui-strings.ts'

function warningsFor(strings: UIConfig['strings']): string {
  temporaryProject({ 'components/shop/cart.tsx': String.raw`t('It\'s yours')` })
  const warn = vi.spyOn(logger(), 'warn').mockImplementation(() => {})
  onTestFinished(() => warn.mockRestore())
  warnOfIdleStrings({ strings, componentsDir: 'components', layoutDir: 'missing' })
  return warn.mock.calls.join('\n')
}

it.each([
  [{ 'New Chat': 'Start' }, /"New Chat".*Did you mean "New chat"/],
  [{ '{count} file uploaded': 'Got it' }, /Did you mean "\{count\} files uploaded"/],
  [{ 'composer.placeholder': 'Ask' }, /exact English wording/],
  [{ '{count} files uploaded': { other: 'Got {n}' } }, /uses \{n\} for/],
])('warns of %j', (strings, warning) => {
  expect(warningsFor(strings)).toMatch(warning)
})

it("says nothing of the page's texts, or of those that a component translates", () => {
  const files = { one: 'Got it', other: 'Got all {count}' }
  const strings = { Send: 'Go', '{count} files uploaded': files, "It's yours": 'Es ist deins' }
  expect(warningsFor(strings)).toBe('')
})
