import { beforeEach, expect, it } from 'vitest'
import { z } from 'zod'
import {
  agent,
  createWorkflow,
  requireLlm,
  startAgentEvent,
  stopAgentEvent,
  tool,
  workflowEvent,
} from '../../lib/index.ts'
import { scriptedModel } from '../../lib/testing/index.ts'
import { gate, untilAborted } from '../chat-workflows.ts'
import { reply } from '../client.ts'
import { startApi } from '../start-api.ts'
import { temporaryProject } from '../temporary-folder.ts'

beforeEach(() => void temporaryProject())

type Entry = { kind: string; name: string; status: string; id: string; parentId?: string }
const usage = { inputTokens: 10, outputTokens: 5 }
const next = workflowEvent<number>({ name: 'next' })

function loop(rounds: number, each: (round: number) => unknown) {
  return () =>
    createWorkflow()
      .step('begin', { accepts: [startAgentEvent] }, () => next.with(1))
      .step('round', { accepts: [next] }, async ({ data }) => {
        await each(data)
        return data < rounds ? next.with(data + 1) : stopAgentEvent.with({ result: 'Done' })
      })
}

it('counts the steps and tokens from before a restart, those of the step that was cut off too', async () => {
  const llm = scriptedModel(() => ({ text: 'Yes', usage }))
  const ask = () => requireLlm().complete({ prompt: 'Well?' })
  const before = await startApi({
    llm,
    workflow: loop(6, (round) => ask().then(() => round === 4 && untilAborted())),
  })
  const { runId } = await (
    await before.open({ id: 'chat', message: 'go' })
  ).until(({ frames }) => frames[0])
  await expect
    .poll(async () => (await before.json(`/api/runs/${runId}`)).usage.inputTokens)
    .toBe(40)
  await before.close()

  const after = await startApi({ llm, workflow: loop(6, ask) })
  await expect
    .poll(() => after.json(`/api/runs/${runId}`))
    .toMatchObject({
      status: 'completed',
      steps: 7,
      usage: { inputTokens: 70, outputTokens: 35 },
      trace: { length: 14 },
    })
})

it('lists every step of a long run', async () => {
  const api = await startApi({ workflow: loop(2500, () => {}) })
  const { steps, trace } = await api.json(`/api/runs/${(await api.ask({ message: 'go' })).runId}`)
  expect([steps, trace.length, trace[0].name]).toEqual([2501, 2501, 'begin'])
})

it('says that tokens are unknown, and never that they are none', async () => {
  const api = await startApi({
    llm: scriptedModel(() => 'Yes'),
    workflow: () => agent(),
    suggestNextQuestions: false,
  })
  const run = await api.json(`/api/runs/${(await api.ask({ message: 'go' })).runId}`)
  expect(run.usage).toEqual({ inputTokens: null, outputTokens: null, unknownCalls: 1 })
  const body = { model: 'default', messages: [{ role: 'user', content: 'go' }] }
  const { usage } = await (await api.send('POST', '/v1/chat/completions', body)).json()
  expect(usage.unknown_calls).toBe(1)
})

it('lists invalid, unknown, denied and stopped calls, each under its step', async () => {
  const started = gate()
  const define = (name: string, needsApproval = false) =>
    tool({
      name,
      description: name,
      parameters: z.object({ count: z.number() }),
      needsApproval,
      execute: () => (started.open(), untilAborted()),
    })
  const args = { count: 1 }
  const llm = scriptedModel([
    {
      toolCalls: [
        { name: 'slow', args: { count: 'many' } },
        { name: 'madeUp' },
        { name: 'guarded', args, id: 'g' },
      ],
    },
    { toolCalls: [{ name: 'slow', args }] },
  ])
  const api = await startApi({
    workflow: () => agent({ llm, tools: [define('slow'), define('guarded', true)] }),
  })
  const { runId } = await api.ask({ id: 'chat', message: 'go' })
  await api.open(reply('chat', { toolCallId: 'g', approved: false }))
  await started.opened
  await api.cancel('chat')

  const { trace }: { trace: Entry[] } = await api.json(`/api/runs/${runId}`)
  const calls = trace.filter(({ kind }) => kind === 'tool')
  expect(
    calls.map(({ name, status, parentId }) => [
      name,
      status,
      trace.find(({ id }) => id === parentId)?.name,
    ]),
  ).toEqual([
    ['slow', 'error', 'tools'],
    ['madeUp', 'error', 'tools'],
    ['guarded', 'error', 'approval'],
    ['slow', 'cancelled', 'tools'],
  ])
})
