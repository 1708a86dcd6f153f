import { readdirSync } from 'node:fs'
import { expect, it } from 'vitest'
import { config } from '../proxy.ts'

it('sends every page through the proxy that secures it', () => {
  const pages = readdirSync(new URL('../app', import.meta.url), { recursive: true })
    .map((file) => `/${file}`.replaceAll('\\', '/'))
    .filter((file) => file.endsWith('/page.tsx'))
    .map((file) => file.replace(/\/\(\w+\)|\/page\.tsx$/g, '').replace(/\[(\w+)\]/g, ':$1') || '/')
  expect(pages).toContain('/share/:token')
  expect(config.matcher).toEqual(expect.arrayContaining(pages))
})
