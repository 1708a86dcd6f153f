import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { colord } from 'colord'
import { expect, it } from 'vitest'
import { temporaryFolder } from '../../test/temporary-folder.ts'
import { accentColours } from './accent.ts'
import { imageAddress, imageSources } from './page-images.ts'
import { uiConfigSchema } from './ui-config.ts'

it.each([
  [{ accentColor: 'red}body{display:none' }, /opaque colour/],
  [{ accentColor: 'transparent' }, /opaque colour/],
  [{ locale: 'de_DE' }, /language tag/],
  [{ strings: { Send: { de: 'Los' } } }, /plural forms|Unrecognized key/],
])('refuses %j', (uiConfig, reason) => {
  expect(uiConfigSchema.safeParse(uiConfig).error?.issues[0].message).toMatch(reason)
})

it.each(['#fc0', 'white', 'black', 'navy', '#777', 'rgb(255, 0, 0)', 'hsl(120 100% 50%)'])(
  'keeps the accent %s on buttons, and all text readable',
  (accent) => {
    expect(accentColours(accent, 'light').fill).toBe(colord(accent).toHex())
    for (const [theme, page] of [
      ['light', '#ffffff'],
      ['dark', '#181a1a'],
    ] as const) {
      const { fill, onFill, text } = accentColours(accent, theme)
      expect(colord(fill).contrast(onFill)).toBeGreaterThanOrEqual(4.5)
      expect(colord(text).contrast(page)).toBeGreaterThanOrEqual(4.5)
    }
  },
)

it('finds an image in the project, on this server or on another', () => {
  const root = temporaryFolder()
  mkdirSync(join(root, 'brand'))
  writeFileSync(join(root, 'brand/logo.svg'), '<svg/>')
  const addressOf = (logo) => imageAddress({ root, uiConfig: { logo } }, 'logo', '/help')
  expect(addressOf('./brand/logo.svg')).toBe('/help/brand/logo')
  expect(addressOf(join(root, 'brand/logo.svg'))).toBe('/help/brand/logo')
  expect(addressOf('/api/logo')).toBe('/help/api/logo')
  expect(addressOf('https://cdn.example/a.png')).toBe('https://cdn.example/a.png')
  for (const missing of ['brand', 'logo.svg', '//cdn.example/a.png']) {
    expect(addressOf(missing)).toBeUndefined()
  }
})

it('opens the security policy to those images alone', () => {
  const uiConfig = { logo: 'https://cdn.example/w_1,h_2;a b.png?v=1', favicon: 'data:image/png,' }
  expect(imageSources({ uiConfig })).toEqual(['https://cdn.example/w_1%2Ch_2%3Ba%20b.png'])
})
