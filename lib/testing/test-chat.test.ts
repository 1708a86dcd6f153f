import { readdirSync } from 'node:fs'
import {
  agent,
  createWorkflow,
  externalEvent,
  getContext,
  startAgentEvent,
  stopAgentEvent,
  tool,
  workflowEvent,
} from 'flowhost'
import { scriptedModel, testChat, type TestChatOptions } from 'flowhost/testing'
import { digest } from 'flowhost/workflows'
import { expect, it, onTestFinished, vi } from 'vitest'
import { z } from 'zod'
import { oneStep, say } from '../../test/chat-workflows.ts'
import { temporaryProject } from '../../test/temporary-folder.ts'

function open(options: TestChatOptions) {
  const chat = testChat(options)
  onTestFinished(chat.close)
  return chat
}

it('searches data/ and answers a question, with no file, database or key', async () => {
  temporaryProject({ 'data/returns.md': 'Returns take 30 days.' })
  onTestFinished(() => void vi.unstubAllEnvs())
  vi.stubEnv('DATABASE_URL', 'postgres://127.0.0.1:1/none').stubEnv(
    'FLOWHOST_API_KEY',
    'secret-key',
  )
  const chat = open({ workflow: () => digest() })
  const asked = await chat.send('returns')
  expect(asked).toMatchObject({ status: 'waiting', questions: [{ type: 'data-save_digest' }] })
  expect(JSON.stringify(asked.data('sources'))).toContain('30 days')
  await expect(chat.reply('maybe')).rejects.toMatchObject({ code: 'invalid_answer' })
  expect((await chat.reply({ approved: false })).text).toBe('I did not save the digest.')
  expect(await chat.messages()).toHaveLength(4)
  expect(readdirSync('.')).toEqual(['data'])
})

it('approves and denies tool calls, as the user that it is given', async () => {
  const toolCalls = [1, 2].map((count) => ({ name: 'order', args: { count } }))
  const llm = scriptedModel([{ toolCalls }, 'Done'])
  const orders: string[] = []
  const chat = open({
    llm,
    user: { id: 'ann' },
    workflow: (_, { user }) => {
      const execute = ({ count }: { count: number }) => orders.push(`${user?.id} ${count}`)
      const parameters = z.object({ count: z.number() })
      return agent({
        tools: [
          tool({ name: 'order', description: 'Orders', parameters, execute, needsApproval: true }),
        ],
      })
    },
  })
  await chat.send('Order twice')
  expect((await chat.approve({ count: 5 })).status).toBe('waiting')
  expect((await chat.deny('Enough')).text).toBe('Done')
  expect(orders).toEqual(['ann 5'])
  await expect(chat.approve()).rejects.toThrow('No tool call')
})

it('gives the cause of a failure', async () => {
  const chat = open({ workflow: oneStep(() => Promise.reject(new Error('No such table'))) })
  expect(await chat.send('hi')).toMatchObject({
    status: 'failed',
    error: expect.stringContaining('No such table'),
  })
})

it('goes on after an outside event and a timer, each with an answer of its own', async () => {
  const [paid, rang] = [
    externalEvent({ name: 'paid', schema: z.number() }),
    workflowEvent<number>(),
  ]
  let url = ''
  const workflow = () =>
    createWorkflow()
      .handle([startAgentEvent], () => void ({ url } = getContext().listenFor(paid)))
      .handle([paid], ({ data }) => {
        say('Received')
        getContext().sendEvent(rang.with(data), { delayMs: 1000 })
      })
      .handle([rang], ({ data }) => stopAgentEvent.with({ result: `Paid ${data}` }))
  const chat = open({ workflow })
  expect((await chat.send('Pay')).waits).toMatchObject([{ kind: 'event', label: 'paid' }])
  await expect(chat.outcome(1)).rejects.toThrow('within 1 ms')
  await expect(chat.deliver(url, 'seven')).rejects.toThrow('number')
  let answer = await chat.deliver(url, 7)
  // On a slow machine the timer is due before the run has paused.
  if (answer.status === 'waiting') answer = await chat.outcome()
  expect(answer.status).toBe('completed')
  expect(JSON.stringify(await chat.messages())).toContain('Received')
})

it('lets another user decide on a call, if they are among its approvers', async () => {
  const refund = tool({
    name: 'refund',
    description: 'Refunds',
    parameters: z.object({ amount: z.number() }),
    needsApproval: true,
    approvers: ['finance'],
    execute: ({ amount }) => `Refunded ${amount}`,
  })
  const llm = scriptedModel([
    { toolCalls: [{ name: 'refund', args: { amount: 9 } }] },
    ({ prompt }) => prompt,
  ])
  const chat = open({ workflow: () => agent({ tools: [refund] }), llm, user: { id: 'ann' } })
  await chat.send('Refund me')
  for (const as of [undefined, { id: 'bob' }])
    await expect(chat.approve({}, { as })).rejects.toThrow('No tool call')
  const answer = await chat.approve({ amount: 5 }, { as: { id: 'eve', groups: ['finance'] } })
  expect(answer.text).toContain('Refunded 5')
})
