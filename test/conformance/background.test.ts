import { beforeEach, describe, expect, it, vi } from 'vitest'
import { createWorkflow, startAgentEvent, type StepOutput, stopEvent } from '../../lib/index.ts'
import { untilAborted } from '../chat-workflows.ts'
import { type Client, refusal } from '../client.ts'
import { later } from '../later.ts'
import { startApi } from '../start-api.ts'
import { temporaryProject } from '../temporary-folder.ts'
import { as, company, stop, waiter } from '../waiting-workflows.ts'

beforeEach(() => void temporaryProject())

const start = (client: Client, body: object, key?: string) =>
  client.with(key ? { 'idempotency-key': key } : {}).send('POST', '/api/runs', body)
const doing = (step: () => StepOutput) => () =>
  createWorkflow().step('do', { accepts: [startAgentEvent] }, step)

describe('a background run', () => {
  it('is accepted at once, may wait, and has a result for its owner only', async () => {
    const api = await startApi({ ...company, workflow: () => waiter() })
    const ann = as(api, 'ann')
    const response = await start(ann, { message: '300' })
    const { id, chatId } = await response.json()
    expect([response.status, response.headers.get('location')]).toEqual([202, `/api/runs/${id}`])
    await expect
      .poll(() => ann.json(`/api/runs/${id}`))
      .toMatchObject({ status: 'completed', result: 'Rang 300', chatId })
    for (const other of ['bob', 'it'])
      expect((await as(api, other).fetch(`/api/runs/${id}`)).status).toBe(404)
  })

  it('gives what it stopped with, which the run of a chat keeps to itself', async () => {
    const api = await startApi({ workflow: doing(() => stopEvent.with({ total: 3 })) })
    const { id } = await (await start(api, { message: 'sum' })).json()
    await expect.poll(async () => (await api.json(`/api/runs/${id}`)).result).toEqual({ total: 3 })
    const { metadata } = await (await api.post({ message: 'sum', stream: false })).json()
    expect((await api.json(`/api/runs/${metadata.runId}`)).result).toBe('')
  })

  it('starts once for a key, on any server, and refuses the key for another request', async () => {
    const step = vi.fn(() => stop('Done'))
    const options = { ...company, workflow: doing(step) }
    const servers = [await startApi(options), await startApi(options)].map((api) => as(api, 'ann'))
    const idOf = async (client: Client, body: object) =>
      (await (await start(client, body, 'key')).json()).id
    const ids = await Promise.all(
      [0, 1, 0, 1].map((n) => idOf(servers[n]!, { message: 'go', a: 1, b: 2 })),
    )
    await expect
      .poll(async () => (await servers[0]!.json(`/api/runs/${ids[0]}`)).status)
      .toBe('completed')
    ids.push(await idOf(servers[1]!, { b: 2, a: 1, message: 'go' }))
    expect(new Set(ids).size).toBe(1)
    expect(step).toHaveBeenCalledOnce()
    expect(await refusal(start(servers[0]!, { message: 'other' }, 'key'))).toMatchObject({
      status: 422,
    })
    expect(await idOf(as(servers[0]!, 'bob'), { message: 'go', a: 1, b: 2 })).not.toBe(ids[0])
  })

  it.each([
    [{}, 400],
    [{ message: ' ' }, 400],
    [{ message: 'go', id: 'chat' }, 400],
    [{ message: 'go', workflow: 'nope' }, 404],
  ])('refuses %j', async (body, status) => {
    const api = await startApi({ workflow: () => waiter() })
    expect((await start(api, body)).status).toBe(status)
  })

  it('can be stopped by its owner or an admin', async () => {
    const api = await startApi({ ...company, workflow: doing(() => untilAborted()) })
    const { id } = await (await start(as(api, 'ann'), { message: 'go' })).json()
    expect((await as(api, 'bob').send('POST', `/api/runs/${id}/cancel`)).status).toBe(404)
    expect(await (await as(api, 'it').send('POST', `/api/runs/${id}/cancel`)).json()).toEqual({
      cancelled: true,
    })
    expect((await as(api, 'ann').json(`/api/runs/${id}`)).status).toBe('cancelled')
  })
})

describe('a schedule', () => {
  const dayMs = 86_400_000
  // Half a day from now, so that no test can meet its time by chance.
  const daily = {
    name: 'daily',
    cron: `0 ${(new Date().getUTCHours() + 12) % 24} * * *`,
    message: 'report',
  }
  const listed = async (api: Client) =>
    (await as(api, 'it').json('/api/admin/schedules')).schedules[0]

  it('fires once for all servers, and once for any number of times that were missed', async () => {
    const step = vi.fn(() => stop('Report'))
    const options = { ...company, workflow: doing(step), schedules: [daily] }
    const both = () => Promise.all([startApi(options), startApi(options)])
    const before = await both()
    expect(await listed(before[0])).toMatchObject({ name: 'daily', timezone: 'UTC', lastRun: null })
    later(dayMs)
    await expect.poll(async () => (await listed(before[1])).lastRun?.status).toBe('completed')
    const first = (await listed(before[0])).lastRun.id
    await Promise.all(before.map((api) => api.close()))

    later(10 * dayMs)
    const [api] = await both()
    await expect
      .poll(async () => (await listed(api)).lastRun)
      .toSatisfy(({ id, status }) => id !== first && status === 'completed')
    expect((await listed(api)).nextAt).toBeGreaterThan(Date.now())
    expect(step).toHaveBeenCalledTimes(2)
    expect((await as(api, 'it').json(`/api/runs/${first}`)).result).toBe('Report')
    expect((await as(api, 'ann').fetch(`/api/runs/${first}`)).status).toBe(404)
  })

  it('runs as its user, and is skipped while its last run is still running', async () => {
    const schedules = [{ ...daily, user: { id: 'ann' } }]
    const api = await startApi({ ...company, workflow: doing(() => untilAborted()), schedules })
    for (let days = 0; days < 2; days++) {
      later(dayMs)
      await expect.poll(async () => (await listed(api)).nextAt - Date.now()).toBeGreaterThan(0)
    }
    expect((await as(api, 'ann').json('/api/chats')).chats).toMatchObject([{ title: 'report' }])
  })

  it.each([
    [{ cron: 'daily' }, /no cron pattern/],
    [{ cron: '0 0 30 2 *' }, /never comes/],
    [{ timezone: 'Mars/Olympus' }, /no time zone/],
    [{ workflow: 'nope' }, /no workflow named "nope"/],
    [{ timeZone: 'UTC' }, /timeZone/],
  ])('is refused at the start with %j', async (change, message) => {
    const schedules = [{ ...daily, ...change }]
    await expect(startApi({ workflow: () => waiter(), schedules })).rejects.toThrow(message)
  })
})
