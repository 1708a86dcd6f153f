import { beforeEach, describe, expect, it, vi } from 'vitest'
import { z } from 'zod'
import {
  agent,
  createWorkflow,
  getContext,
  humanInputEvent,
  humanResponseEvent,
  startAgentEvent,
  stopAgentEvent,
  tool,
} from '../../lib/index.ts'
import { refusal, reply, textOf } from '../client.ts'
import { modelForTest } from '../model-for-test.ts'
import type { Events } from '../sse.ts'
import { startApi } from '../start-api.ts'
import { temporaryProject } from '../temporary-folder.ts'

beforeEach(() => void temporaryProject())

describe('a question', () => {
  const ask = humanInputEvent<{ count: number }>()
  const answer = humanResponseEvent<string>()

  const counting =
    (secondStep = 'finish') =>
    () =>
      createWorkflow({ state: () => ({ count: 0 }) })
        .step('count', { accepts: [startAgentEvent] }, () => {
          const count = ++getContext().state.count
          return ask.with({ type: 'data-colour', data: { count }, response: answer })
        })
        .step(secondStep, { accepts: [answer] }, ({ data }) =>
          stopAgentEvent.with({ result: `${data.data} ${getContext().state.count}` }),
        )

  it('is answered once, after a restart, with the state intact', async () => {
    const before = await startApi({ workflow: counting() })
    const asked = await before.ask({ id: 'chat', message: 'go' })
    expect(asked.frames.slice(1)).toEqual([
      { type: 'data-colour', data: { count: 1 } },
      {
        type: 'finish',
        messageMetadata: {
          status: 'waiting',
          questions: [{ id: expect.any(String), type: 'data-colour' }],
        },
      },
    ])
    await before.close()

    const after = await startApi({ workflow: counting() })
    expect((await after.chat('chat')).status).toBe('waiting')
    expect((await after.ask(reply('chat', 'red'))).text).toBe('red 1')
    expect(await refusal(after.post(reply('chat', 'blue')))).toMatchObject({ status: 409 })
    const { status, trace } = await after.json(`/api/runs/${asked.runId}`)
    expect(status).toBe('completed')
    expect(trace).toMatchObject([{ name: 'count' }, { name: 'finish' }])
  })

  it('is refused clearly after a step was renamed, and the chat stays usable', async () => {
    await (await startApi({ workflow: counting() })).ask({ id: 'chat', message: 'go' })
    const api = await startApi({ workflow: counting('renamed') })
    expect(await refusal(api.post(reply('chat', 'red')))).toMatchObject({
      status: 409,
      code: 'workflow_changed',
    })
    await api.ask({ id: 'chat', message: 'again' })
    expect((await api.ask(reply('chat', 'red'))).text).toBe('red 1')
  })

  it('that nothing asked is a 409', async () => {
    const api = await startApi({ workflow: counting() })
    expect(await refusal(api.post(reply('unknown', 'red')))).toMatchObject({ status: 409 })
  })
})

describe('an approval', () => {
  /** The model calls `order` with each of `counts` in one turn, and then says "Done". */
  async function ordering(...counts: number[]) {
    const toolCalls = counts.map((count) => ({ name: 'order', args: { count } }))
    const model = await modelForTest([{ toolCalls }, 'Done'])
    const execute = vi.fn(({ count }: { count: number }) => `Ordered ${count}`)
    const parameters = z.object({ count: z.number() })
    const order = tool({
      name: 'order',
      description: 'Orders',
      parameters,
      execute,
      needsApproval: true,
    })
    const options = { workflow: () => agent({ llm: model.llm, tools: [order] }) }
    const api = await startApi(options)
    const ids = callIds(await api.ask({ id: 'chat', message: 'Order chairs' }))
    const ordered = () => execute.mock.calls.map(([{ count }]) => count)
    return { api, options, model, ids, ordered }
  }

  const callIds = (events: Events) =>
    events.data('data-tool_approval').map((data) => (data as { toolCallId: string }).toolCallId)
  const approvals = async (api: Awaited<ReturnType<typeof startApi>>) =>
    (await api.chat('chat')).messages[1].parts
      .filter(({ type }: { type: string }) => type === 'data-tool_approval')
      .map(({ data }: { data: { status: string; args: { count: number } } }) => [
        data.status,
        data.args.count,
      ])

  it('refuses edits that do not fit, and runs with those that do', async () => {
    const { api, model, ids, ordered } = await ordering(40)
    const edit = (count: unknown) =>
      reply('chat', { toolCallId: ids[0], approved: true, editedArgs: { count } })
    expect(await refusal(api.post(edit('four')))).toMatchObject({
      status: 400,
      message: expect.stringMatching(/count/),
    })
    expect(await refusal(api.post(reply('chat', 'yes')))).toMatchObject({ status: 400 })
    expect(await approvals(api)).toEqual([['pending', 40]])

    expect((await api.ask(edit(4))).text).toBe('Done')
    expect(ordered()).toEqual([4])
    expect(JSON.stringify(model.requests[1])).toContain('Ordered 4')
    expect(await approvals(api)).toEqual([['approved', 4]])
  })

  it('runs with the stored arguments, not with those that a client echoes', async () => {
    const { api, ids, ordered } = await ordering(40)
    await api.ask(reply('chat', { toolCallId: ids[0], approved: true, args: { count: 999 } }))
    expect(ordered()).toEqual([40])
  })

  it('is used once when two instances race for it', async () => {
    const { api, options, ids, ordered } = await ordering(40)
    const servers = [api, await startApi(options)]
    const body = reply('chat', { toolCallId: ids[0], approved: true })
    const responses = await Promise.all([...servers, ...servers].map((server) => server.post(body)))
    await Promise.all(responses.map((response) => response.text()))
    expect(responses.map(({ status }) => status).sort()).toEqual([200, 409, 409, 409])
    expect(ordered()).toEqual([40])
  })

  it('is decided call by call, in any order', async () => {
    const { api, ids, ordered } = await ordering(1, 2)
    await api.ask(reply('chat', { toolCallId: ids[1], approved: false }))
    expect((await api.chat('chat')).status).toBe('waiting')
    expect((await api.ask(reply('chat', { toolCallId: ids[0], approved: true }))).text).toBe('Done')
    expect(ordered()).toEqual([1])
    expect(await approvals(api)).toEqual([
      ['approved', 1],
      ['denied', 2],
    ])
  })

  it.each(['another question', 'Stop'])('closes as denied on %s', async (action) => {
    const { api, ids, ordered } = await ordering(40)
    if (action === 'Stop') await api.cancel('chat')
    else
      expect(textOf(await (await api.open({ id: 'chat', message: 'Why?' })).message())).toBe('Done')
    expect(await approvals(api)).toEqual([['denied', 40]])
    const late = api.post(reply('chat', { toolCallId: ids[0], approved: true }))
    expect(await refusal(late)).toMatchObject({ status: 409 })
    expect(ordered()).toEqual([])
  })
})
