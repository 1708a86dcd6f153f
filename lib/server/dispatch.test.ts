import { expect, it, onTestFinished } from 'vitest'
import { applicationHeader, connectionHeader, dispatch, fallbackId, register } from './dispatch.ts'

const claimingLocal = (id: string) =>
  dispatch(
    new Request('http://localhost/', {
      headers: { [applicationHeader]: id, [connectionHeader]: '{"local":true}' },
    }),
  )

it('believes that a request is local only if it carries the secret id', async () => {
  for (const id of ['secret', fallbackId]) {
    onTestFinished(
      register(id, {
        fetch: async (_, connection) => Response.json({ local: connection?.local }),
        page: () => undefined,
      }),
    )
  }
  const answers = ['secret', 'guess', fallbackId].map(async (id) =>
    (await claimingLocal(id)).json(),
  )
  expect(await Promise.all(answers)).toEqual([{ local: true }, { local: false }, { local: false }])
})

it('answers 503 when no server is running', async () => {
  expect((await claimingLocal('secret')).status).toBe(503)
})
