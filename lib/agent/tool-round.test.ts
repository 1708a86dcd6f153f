import { describe, expect, test, vi } from 'vitest'
import { z } from 'zod'
import { modelForTest } from '../../test/model-for-test.ts'
import { deltaChunk } from '../../test/scripted-reply.ts'
import { callbackApproval, tool, type ToolContext, ToolExecutor } from '../tools/index.ts'
import type { OnceRecord, RunHost, Snapshot } from '../workflow/index.ts'
import { agent, agentToolCallResultEvent, startAgentEvent } from './index.ts'

const stored = <T>(value: T): T => JSON.parse(JSON.stringify(value))
const paintCall = (what: string) => ({ name: 'paint', args: { what }, id: what })

function painter(needsApproval = true) {
  const execute = vi.fn(
    (input: { what: string }, _: ToolContext): unknown => `${input.what} painted`,
  )
  const parameters = z.object({ what: z.string() })
  const paint = tool(execute, { name: 'paint', description: 'Paints', parameters, needsApproval })
  return { tools: [paint], execute }
}

/** Keeps what a server would, so that a second run can play the process that takes over. */
function recordingHost() {
  const records = new Map<string, OnceRecord>()
  const snapshots: Snapshot[] = []
  const events: { data: unknown }[] = []
  const host: RunHost = {
    onEvent: (event) => void events.push(event),
    onRetry() {},
    checkpoint: (take) => void snapshots.push(stored(take())),
    remember: async (key, record) => void records.set(key, stored(record)),
    recall: (key) => records.get(key),
    pause: (snapshot) => void snapshots.push(stored(snapshot)),
  }
  return { host, snapshots, events }
}

describe('approval', () => {
  test('shows the arguments as they will run, and reports no edit', async () => {
    const toolCalls = [{ name: 'order', args: { count: '2', note: null }, id: 'a' }]
    const { llm, requests } = await modelForTest([{ toolCalls }, 'Done'])
    const parameters = z.object({ count: z.number(), note: z.string().optional() })
    const options = { name: 'order', description: 'Orders', parameters, needsApproval: true }
    const run = agent({ llm, tools: [tool((input) => input, options)] }).run('Order')
    const [question] = await run.waiting()
    expect(question?.part).toHaveProperty('data.args', { count: 2 })
    await run.answer(question!.id, { toolCallId: 'a', approved: true })
    await run.result
    expect(requests[1]?.messages.at(-1)?.content).toBe('{"count":2}')
  })

  test('refuses an invalid edit, runs a valid one, and tells the model', async () => {
    const { llm, requests } = await modelForTest([{ toolCalls: [paintCall('house')] }, 'Done'])
    const { tools, execute } = painter()
    const run = agent({ llm, tools }).run('Paint')
    const [question] = await run.waiting()
    const data = { toolCallId: 'house', toolName: 'paint', args: { what: 'house' } }
    const part = { type: 'data-tool_approval', id: 'house' }
    expect(question?.part).toEqual({ ...part, data: { ...data, status: 'pending' } })

    const edit = (what: unknown) =>
      run.answer(question!.id, { toolCallId: 'house', approved: true, editedArgs: { what } })
    await expect(edit(4)).rejects.toMatchObject({ code: 'invalid_answer' })
    expect(run.questions).toHaveLength(1)
    await edit('shed')
    expect((await run.events.toArray()).map((event) => event.data)).toContainEqual({
      ...part,
      data: { ...data, args: { what: 'shed' }, status: 'approved' },
    })
    expect(execute.mock.calls.map(([input]) => input)).toEqual([{ what: 'shed' }])
    expect(requests[1]?.messages.at(-1)?.content).toMatch(/edited.*"shed".*\nshed painted/)
  })

  test.each([[['fence'], ['door']], [['door'], ['fence']], [['fence', 'door']]])(
    'takes answers in any order, across snapshots: %j %j',
    async (...rounds: string[][]) => {
      const toolCalls = [paintCall('door'), paintCall('fence')]
      const { llm, requests } = await modelForTest([{ toolCalls }, 'Done'])
      const { tools, execute } = painter()
      let run = agent({ llm, tools }).run(startAgentEvent.with({ userInput: 'Paint' }))
      for (const round of rounds) {
        const asked = (await run.waiting()).filter(({ part }) => round.includes(part.id!))
        const answers = Object.fromEntries(
          asked.map(({ id, part }) => [id, { toolCallId: part.id!, approved: part.id === 'door' }]),
        )
        run = agent({ llm, tools }).resume(stored(await run.snapshot()), { answers })
      }
      await run.result
      expect(execute).toHaveBeenCalledOnce()
      expect(requests[1]?.messages.slice(2)).toMatchObject([
        { tool_call_id: 'door', content: 'door painted' },
        { tool_call_id: 'fence', content: expect.stringContaining('denied') },
      ])
    },
  )

  test("does not take one call's answer for another", async () => {
    const { llm } = await modelForTest([{ toolCalls: [paintCall('door')] }])
    const run = agent({ llm, ...painter() }).run('Paint')
    const [question] = await run.waiting()
    await expect(run.answer(question!.id, { toolCallId: 'fence', approved: true })).rejects.toThrow(
      'about the call "door"',
    )
  })

  test("goes to the executor's port, if it has one", async () => {
    const { llm, requests } = await modelForTest([{ toolCalls: [paintCall('house')] }, 'Done'])
    const approval = callbackApproval(() => ({ approved: true, editedArgs: { what: 'shed' } }))
    await agent({ llm, ...painter(), executor: new ToolExecutor({ approval }) }).run('Paint')
    expect(requests[1]?.messages.at(-1)?.content).toMatch(/edited.*\nshed painted/)
  })

  test('fails a run that is only awaited, instead of hanging', async () => {
    const { llm } = await modelForTest([{ toolCalls: [paintCall('door')] }])
    await expect(agent({ llm, ...painter() }).run('Paint')).rejects.toMatchObject({
      code: 'approval_required',
    })
  })
})

test("a pause keeps the provider's extras and the run's limits", async () => {
  const extra_content = { google: { thought_signature: 'abc' } }
  const call = { id: 'a', function: { name: 'paint', arguments: '{"what":"door"}' }, extra_content }
  const chunks = [{ reasoning_content: 'Hm.' }, { tool_calls: [call] }].map(deltaChunk)
  const { llm, requests } = await modelForTest([
    { chunks },
    { toolCalls: [paintCall('b')] },
    'Done',
  ])
  const make = () =>
    agent({ llm, ...painter(), executor: new ToolExecutor({ limits: { maxCalls: 1 } }) })
  const run = make().run('Paint')
  const [question] = await run.waiting()
  const answers = { [question!.id]: { toolCallId: 'a', approved: true } }
  await make().resume(stored(await run.snapshot()), { answers }).result
  expect(requests[2]?.messages.slice(1)).toMatchObject([
    { reasoning_content: 'Hm.', tool_calls: [{ extra_content }] },
    { content: 'door painted' },
    { role: 'assistant' },
    { content: expect.stringContaining('run-limit-exceeded') },
  ])
})

describe('recovery', () => {
  const start = startAgentEvent.with({ userInput: 'Paint' })

  test('reuses finished calls, and repeats an unfinished one under the same key', async () => {
    const { llm } = await modelForTest([{ toolCalls: ['door', 'fence'].map(paintCall) }, 'Done'])
    const { tools, execute } = painter(false)
    const sourceNodes = [{ node: { id_: 'n', text: 'Red' } }]
    execute.mockReturnValueOnce({ content: 'Red', sourceNodes, unstorable: () => {} })
    execute.mockReturnValueOnce(new Promise(() => {}))
    const first = recordingHost()
    const lost = agent({ llm, tools }).run(start, { host: first.host })
    await expect
      .poll(() => first.events.some((e) => agentToolCallResultEvent.include(e)))
      .toBe(true)
    lost.cancel()

    first.events.length = 0
    await agent({ llm, tools }).resume(first.snapshots.at(-1)!, { host: first.host }).result
    const [door, fence, again] = execute.mock.calls.map(([, context]) => context.idempotencyKey)
    expect([execute.mock.calls.length, again, door === fence]).toEqual([3, fence, false])
    expect(first.events.find((event) => agentToolCallResultEvent.include(event))).toMatchObject({
      data: { toolId: 'door', raw: { sourceNodes } },
    })
  })

  test('reports an approved call that was interrupted as outcome unknown', async () => {
    const { llm, requests } = await modelForTest([{ toolCalls: [paintCall('door')] }, 'Check it'])
    const { tools, execute } = painter()
    execute.mockReturnValue(new Promise(() => {}))
    const { host, snapshots } = recordingHost()
    const [question] = await agent({ llm, tools }).run(start, { host }).waiting()
    const paused = snapshots.at(-1)!
    const options = { host, answers: { [question!.id]: { toolCallId: 'door', approved: true } } }
    const lost = agent({ llm, tools }).resume(paused, options)
    await expect.poll(() => execute.mock.calls.length).toBe(1)
    lost.cancel()

    await agent({ llm, tools }).resume(paused, options).result
    expect(execute).toHaveBeenCalledOnce()
    expect(execute.mock.calls[0]?.[1].signal.aborted).toBe(true)
    expect(requests[1]?.messages.at(-1)?.content).toMatch(/outcome unknown/i)
  })
})
