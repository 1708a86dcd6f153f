import { expect, it } from 'vitest'
import { echo } from '../../../test/chat-workflows.ts'
import { temporaryFolder } from '../../../test/temporary-folder.ts'
import { warningsForTest } from '../../../test/warnings-for-test.ts'
import { createApplication } from '../../server/application.ts'
import { parseOptions } from '../../server/settings.ts'
import { trustedHeaders, type TrustedHeadersOptions } from './trusted-headers.ts'

const names = { id: 'x-user', name: 'x-name', groups: 'x-groups' }
const secret = { header: 'x-proxy', value: 'known' }
const request = (headers: Record<string, string>) =>
  new Request('http://localhost/api/me', { headers })

it('reads a user from the headers, with a name in UTF-8', () => {
  const name = Buffer.from('Zoë 文').toString('latin1')
  const headers = { 'x-user': 'zoe', 'x-name': name, 'x-groups': ' hr, ,night shift' }
  expect(trustedHeaders(names)(request(headers))).toEqual({
    id: 'zoe',
    name: 'Zoë 文',
    groups: ['hr', 'night shift'],
  })
  expect(trustedHeaders(names)(request({ 'x-user': ' ', 'x-groups': 'hr' }))).toBeNull()
})

it("refuses a request without the proxy's secret, and a secret that would not be checked", () => {
  const auth = trustedHeaders({ ...names, secret })
  expect(auth(request({ 'x-user': 'zoe', 'x-proxy': 'known' }))).toMatchObject({ id: 'zoe' })
  expect(auth(request({ 'x-user': 'zoe', 'x-proxy': 'guess' }))).toBeNull()
  expect(auth(request({ 'x-user': 'zoe' }))).toBeNull()
  for (const bad of [{ secrets: secret }, { secret: { header: 'x-proxy' } }, { id: 'x user' }]) {
    expect(() => trustedHeaders({ ...names, ...bad } as TrustedHeadersOptions)).toThrow(
      Object.keys(bad)[0],
    )
  }
})

it.each([
  ['on loopback', {}, '127.0.0.1', true, 0],
  ['on every address', {}, '0.0.0.0', false, 1],
  ["mounted in another's server on every address", {}, '127.0.0.1', false, 1],
  ['on every address, with a secret', { secret }, '0.0.0.0', false, 0],
])(
  'warns once if it can be reached around its proxy: %s',
  async (_, more, hostname, loopbackOnly, count) => {
    const warnings = warningsForTest()
    const auth = trustedHeaders({ ...names, ...more })
    const settings = parseOptions({ root: temporaryFolder(), workflow: echo, auth, hostname })
    const app = await createApplication(settings, { forTest: true })
    for (const user of ['a', 'b'])
      await app.fetch(request({ 'x-user': user }), { local: true, loopbackOnly })
    await app.close()
    expect(warnings.filter((text) => text.includes('around its proxy'))).toHaveLength(count)
  },
)
