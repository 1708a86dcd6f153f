import { writeFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { temporaryProject } from '../../test/temporary-folder.ts'
import type { Caller } from '../chat/caller.ts'
import { type ComponentOptions, componentRoutes } from './components.ts'

const saying = (text: string): string => `export default () => <p className="italic">${text}</p>`

function serve(options: ComponentOptions = { componentsDir: 'components', layoutDir: 'layout' }) {
  temporaryProject({
    'components/good.jsx': saying('Good'),
    'components/broken.tsx': 'export default <',
    'layout/header.tsx': saying('Head'),
    'layout/logo.tsx': saying('Logo'),
    'secret.tsx': saying('Secret'),
  })
  const routes = componentRoutes(options)
  return async (path: string, type?: string, headers?: HeadersInit): Promise<Response> => {
    const url = new URL(path, 'http://localhost')
    const call = { url, request: new Request(url, { headers }), caller: {} as Caller }
    const get = routes[type ? `${path}/:type` : url.pathname]?.GET
    if (!get) throw new Error(`No route for ${path}`)
    return get({ ...call, params: type ? { type } : {} })
  }
}

it('gives each component compiled, or its own error', async () => {
  const response = await serve()('/api/components')
  expect(await response.json()).toMatchObject([
    { type: 'broken', filename: 'broken.tsx', error: expect.stringContaining('broken.tsx:1:') },
    {
      type: 'good',
      code: expect.stringContaining('"Good"'),
      css: expect.stringContaining('.italic'),
    },
  ])
})

it('lists only the header and the footer as layout, and can leave them uncompiled', async () => {
  const response = await serve()('/api/layout?compile=false')
  expect(await response.json()).toEqual([{ type: 'header', filename: 'header.tsx' }])
})

it('lists nothing when a folder is not set or not there', async () => {
  const get = serve({ layoutDir: 'missing' })
  expect(await (await get('/api/components')).json()).toEqual([])
  expect(await (await get('/api/layout')).json()).toEqual([])
})

it('answers 304 until the component changes', async () => {
  const get = serve()
  const first = await get('/api/components', 'good')
  const known = { 'If-None-Match': first.headers.get('ETag') ?? '' }
  expect((await get('/api/components', 'good', known)).status).toBe(304)
  writeFileSync('components/good.jsx', saying('Better'))
  expect(await (await get('/api/components', 'good', known)).text()).toContain('Better')
})

it.each(['nope', '../secret', '__proto__'])('refuses the type %s', async (type) => {
  await expect(serve()('/api/components', type)).rejects.toMatchObject({ status: 404 })
})
