import { randomBytes } from 'node:crypto'
import { beforeEach, describe, expect, it, vi } from 'vitest'
import {
  createWorkflow,
  getContext,
  startAgentEvent,
  stopAgentEvent,
  workflowEvent,
} from '../../lib/index.ts'
import { emit, gate, oneStep, say, untilAborted } from '../chat-workflows.ts'
import { refusal, textOf, userMessage } from '../client.ts'
import { startApi } from '../start-api.ts'
import { temporaryProject } from '../temporary-folder.ts'

beforeEach(() => void temporaryProject())

/** Says the input, waits for the test, and says it again in capitals. */
function twoHalves() {
  const { open, opened } = gate()
  const signals: AbortSignal[] = []
  const workflow = vi.fn(
    oneStep(async (input) => {
      signals.push(getContext().signal)
      say(input)
      if (input !== 'apple') await Promise.race([opened, untilAborted()])
      say(` ${input.toUpperCase()}`)
    }),
  )
  return { open, workflow, signals }
}

describe.each(['the same instance', 'another instance'])('from %s', (where) => {
  async function start(options: Parameters<typeof startApi>[0]) {
    const api = await startApi(options)
    return { api, other: where === 'the same instance' ? api : await startApi(options) }
  }

  it('a reload shows each turn once', async () => {
    const { open, workflow } = twoHalves()
    const { api, other } = await start({ workflow })
    await api.ask({ id: 'chat', message: 'apple' })
    await (
      await (await api.open({ id: 'chat', message: 'banana' })).untilText('banana')
    ).disconnect()

    expect(await other.texts('chat')).toEqual(['apple', 'apple APPLE', 'banana'])
    const resumed = await (await other.follow('chat')).untilText('banana')
    open()
    expect(textOf(await resumed.message())).toBe('banana BANANA')
    expect((await other.fetch('/api/chat/chat/stream')).status).toBe(204)
  })

  it('Last-Event-ID gives only what follows', async () => {
    const { open, workflow } = twoHalves()
    const { api, other } = await start({ workflow })
    const first = await (await api.open({ id: 'chat', message: 'kiwi' })).untilText('kiwi')
    const rest = await other.follow('chat', { 'last-event-id': first.lastEventId! })
    open()
    expect((await rest.end()).types).toEqual(['text-delta', 'text-end', 'finish'])
    expect(rest.text).toBe(' KIWI')
  })

  it('the last id of an earlier answer gives the next one whole', async () => {
    const { open, workflow } = twoHalves()
    const { api, other } = await start({ workflow })
    const earlier = await api.ask({ id: 'chat', message: 'apple' })
    await (await api.open({ id: 'chat', message: 'kiwi' })).untilText('kiwi')
    const next = await other.follow('chat', { 'last-event-id': earlier.lastEventId! })
    open()
    expect(textOf(await next.message())).toBe('kiwi KIWI')
  })

  it('Stop aborts the step and keeps the partial text', async () => {
    const { workflow, signals } = twoHalves()
    const { api, other } = await start({ workflow })
    const events = await (await api.open({ id: 'chat', message: 'kiwi' })).untilText('kiwi')
    expect(await (await other.cancel('chat')).json()).toEqual({ cancelled: true })
    expect(await (await other.cancel('chat')).json()).toEqual({ cancelled: false })

    expect((await events.end()).types.slice(-2)).toEqual(['text-end', 'abort'])
    expect(signals[0]?.aborted).toBe(true)
    const [, answer] = (await api.chat('chat')).messages
    expect([textOf(answer), answer.metadata.status]).toEqual(['kiwi', 'cancelled'])
    expect((await api.ask({ id: 'chat', message: 'apple' })).text).toBe('apple APPLE')
  })

  it('the same POST twice is one run, and a different one is refused', async () => {
    const { open, workflow } = twoHalves()
    const { api, other } = await start({ workflow })
    const body = { id: 'chat', messages: [userMessage('u1', 'kiwi')] }
    const twins = await Promise.all([api.open(body), other.open(body)])
    expect(await refusal(other.post({ id: 'chat', message: 'fig' }))).toMatchObject({ status: 409 })
    open()
    const messages = await Promise.all(twins.map((events) => events.message()))
    messages.push(await (await other.open(body)).message())
    expect(messages).toEqual([messages[0], messages[0], messages[0]])
    expect(textOf(messages[0]!)).toBe('kiwi KIWI')
    expect(workflow).toHaveBeenCalledOnce()
  })
})

describe('a disconnect', () => {
  it('cancels a request that gave no chat id', async () => {
    const { workflow, signals } = twoHalves()
    const api = await startApi({ workflow })
    const events = await (await api.open({ message: 'kiwi' })).untilText('kiwi')
    await events.disconnect()
    await expect
      .poll(async () => (await api.json(`/api/runs/${events.runId}`)).status)
      .toBe('cancelled')
    expect(signals[0]?.aborted).toBe(true)
  })

  it('in the same tick as Stop leaves the run cancelled, 100 times', async () => {
    const api = await startApi({ workflow: twoHalves().workflow })
    const statuses = Array.from({ length: 100 }, async (_, n) => {
      const body = { id: n % 2 ? `chat${n}` : undefined, message: 'kiwi' }
      const events = await (await api.open(body)).untilText('kiwi')
      await Promise.all([api.cancel(events.chatId), events.disconnect()])
      return (await api.json(`/api/runs/${events.runId}`)).status
    })
    expect(new Set(await Promise.all(statuses))).toEqual(new Set(['cancelled']))
  })
})

describe('a step that runs again', () => {
  const next = workflowEvent<void>({ name: 'next' })

  /** The second step says "try N", and then does what `second` does with N. */
  function twoSteps(second: (tries: number) => Promise<unknown> | undefined) {
    const calls = { first: 0, second: 0 }
    const workflow = () =>
      createWorkflow()
        .step('first', { accepts: [startAgentEvent] }, () => {
          say(`first ${++calls.first}, `)
          return next.with()
        })
        .step('second', { accepts: [next], retry: { attempts: 2, delayMs: 0 } }, async () => {
          say(`try ${++calls.second}`)
          emit({ type: 'data-try', data: calls.second })
          await second(calls.second)
          return stopAgentEvent.with({ result: '' })
        })
    return { workflow, calls }
  }

  it('after a retry voids its output, and tells a client that has seen it', async () => {
    const [seen, replayed] = [gate(), gate()]
    const { workflow } = twoSteps((tries) =>
      tries === 1 ? seen.opened.then(() => Promise.reject(new Error('flaky'))) : replayed.opened,
    )
    const api = await startApi({ workflow })
    const events = await (await api.open({ id: 'chat', message: 'go' })).untilText('try 1')
    seen.open()
    expect((await events.end()).frames.slice(-2)).toEqual([
      { type: 'data-rewind', data: {}, transient: true },
      { type: 'abort' },
    ])
    expect(events.text).toBe('first 1, try 1')

    const stale = await api.follow('chat', { 'last-event-id': events.lastEventId! })
    expect((await stale.end()).types).toEqual(['data-rewind', 'abort'])
    const replay = await api.follow('chat')
    replayed.open()
    expect((await replay.end()).text).toBe('first 1, try 2')
    expect(replay.data('data-try')).toEqual([2])
  })

  it('is invisible when stream is false', async () => {
    const failLate = () => new Promise((_, reject) => setTimeout(reject, 100, new Error('flaky')))
    const api = await startApi(twoSteps((tries) => (tries === 1 ? failLate() : undefined)))
    const message = await (await api.post({ message: 'go', stream: false })).json()
    expect(textOf(message)).toBe('first 1, try 2')
  })

  it('after a shutdown continues on the next server, from the last checkpoint', async () => {
    const { workflow } = twoSteps((tries) => (tries === 1 ? untilAborted() : undefined))
    const before = await startApi({ workflow })
    const events = await (await before.open({ id: 'chat', message: 'go' })).untilText('try 1')
    await before.close()
    expect((await events.end()).types.slice(-2)).toEqual(['data-rewind', 'abort'])

    const after = await startApi({ workflow })
    await expect.poll(() => after.texts('chat')).toEqual(['go', 'first 1, try 2'])
  })
})

it('records once under a key of any length', async () => {
  const key = randomBytes(10_000).toString('hex')
  const api = await startApi({ workflow: oneStep(() => getContext().once(key, () => 'done')) })
  expect((await api.ask({ message: 'hi' })).text).toBe('done')
})

describe('a shutdown', () => {
  it('refuses new messages while it lets a run finish', async () => {
    const { open, workflow } = twoHalves()
    const api = await startApi({ workflow, limits: { drainMs: 60_000 } })
    const events = await (await api.open({ id: 'chat', message: 'kiwi' })).untilText('kiwi')
    const closed = api.close()
    expect(await refusal(api.post({ message: 'hi' }))).toMatchObject({
      status: 503,
      code: 'shutting_down',
    })
    expect((await api.fetch('/api/health')).status).toBe(503)
    open()
    await closed
    expect(textOf(await events.message())).toBe('kiwi KIWI')
  })

  it('fails a run that holds what cannot be stored, naming it and keeping its text', async () => {
    const next = workflowEvent<void>({ name: 'next' })
    const workflow = () =>
      createWorkflow()
        .handle([startAgentEvent], async () => {
          await getContext().store.set('retriever', () => {})
          return next.with()
        })
        .handle([next], () => (say('so far'), untilAborted()))
    const before = await startApi({ workflow })
    await (await before.open({ id: 'chat', message: 'go' })).untilText('so far')
    await before.close()

    const after = await startApi({ workflow })
    await expect.poll(() => after.texts('chat')).toEqual(['go', 'so far'])
    expect((await after.chat('chat')).messages[1].metadata).toMatchObject({
      status: 'failed',
      error: expect.stringContaining('retriever'),
    })
  })
})
