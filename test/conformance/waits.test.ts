import { beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest'
import {
  createWorkflow,
  getContext,
  humanInputEvent,
  humanResponseEvent,
  startAgentEvent,
  workflowEvent,
} from '../../lib/index.ts'
import { gate } from '../chat-workflows.ts'
import { refusal, reply, userMessage } from '../client.ts'
import { later } from '../later.ts'
import { startApi } from '../start-api.ts'
import { temporaryProject } from '../temporary-folder.ts'
import { gaveUp, paid, rang, say, stop, waiter } from '../waiting-workflows.ts'

beforeEach(() => void temporaryProject())

const id = 'chat'
const day = String(86_400_000)

describe('a timer', () => {
  it('says what is awaited, outlives the time limit and other messages, and ends in the chat', async () => {
    const api = await startApi({ workflow: () => waiter(), limits: { runMs: 30_000 } })
    const { frames } = await api.ask({ id, message: day })
    const waits = [{ kind: 'timer', label: 'the bell', dueAt: expect.any(Number) }]
    expect(frames.at(-1).messageMetadata).toMatchObject({ status: 'waiting', waits })
    await api.ask({ id, message: 'any news?' })
    expect(await api.chat(id)).toMatchObject({ status: 'waiting', waits })

    later(Number(day))
    const texts = [day, '', 'any news?', 'You said any news?', `Rang ${day}`]
    await expect.poll(() => api.texts(id)).toEqual(texts)
    const chat = await api.chat(id)
    expect(chat).toMatchObject({ status: 'idle', waits: [] })
    expect(chat.messages[1].metadata).toMatchObject({ status: 'completed', waits: [] })
    expect(chat.messages[4].metadata).toMatchObject({ status: 'completed', late: true })
    const run = await api.json(`/api/runs/${chat.messages[4].metadata.runId}`)
    expect(run).toMatchObject({ steps: 2, result: `Rang ${day}` })
    expect(run.workMs).toBeLessThan(30_000)
  })

  it('fires once for two servers, and at the next start if it fell due while none ran', async () => {
    const onRing = vi.fn(() => 'Rang')
    const options = { workflow: () => waiter(onRing) }
    const first = await startApi(options)
    for (const id of 'abcde') await first.ask({ id, message: day })
    await first.close()
    later(2 * Number(day))
    const [api] = await Promise.all([startApi(options), startApi(options)])
    for (const id of 'abcde') await expect.poll(() => api.texts(id)).toEqual([day, '', 'Rang'])
    expect(onRing).toHaveBeenCalledTimes(5)
  })

  it('is ended by Cancel, and not by stopping another answer', async () => {
    const api = await startApi({ workflow: () => waiter() })
    await api.ask({ id, message: day })
    await api.ask({ id, message: 'pay' })
    const stopped = await api.send('POST', `/api/chat/${id}/cancel?running=true`)
    expect(await stopped.json()).toEqual({ cancelled: false })
    const [timer, event] = (await api.chat(id)).waits
    await api.send('POST', `/api/runs/${timer.runId}/cancel`)
    expect((await api.chat(id)).waits).toEqual([event])
    expect(await (await api.cancel(id)).json()).toEqual({ cancelled: true })
    const chat = await api.chat(id)
    expect(chat).toMatchObject({ status: 'idle', waits: [] })
    expect(chat.messages[1].metadata.status).toBe('cancelled')
    expect((await api.send('POST', (await api.texts(id))[3]!, { amount: 1 })).status).toBe(404)
  })

  it('is replaced, not doubled, when its message is answered again', async () => {
    const api = await startApi({ workflow: () => waiter() })
    const message = userMessage('one', day)
    await api.ask({ id, message })
    await api.ask({ id, message })
    await api.ask({ id, message, trigger: 'regenerate-message' })
    expect((await api.chat(id)).waits).toHaveLength(1)
  })

  it('leaves no message when it wakes with nothing to say', async () => {
    const tick = workflowEvent<number>({ name: 'tick' })
    const api = await startApi({
      workflow: () =>
        createWorkflow()
          .step('begin', { accepts: [startAgentEvent] }, () => (say('Watching'), tick.with(0)))
          .step('look', { accepts: [tick] }, ({ data }) => {
            if (data === 3) return stop('Found')
            getContext().sendEvent(tick.with(data + 1), { delayMs: 300 })
          }),
    })
    await api.ask({ id, message: 'watch' })
    await expect.poll(() => api.texts(id)).toEqual(['watch', 'Watching', 'Found'])
  })

  it('takes messages while it works, and puts its outcome after the answer in progress', async () => {
    const [ringing, answering] = [gate(), gate()]
    const slow = () =>
      createWorkflow().step('slow', { accepts: [startAgentEvent] }, async () => {
        await answering.opened
        return stop('Slow answer')
      })
    const api = await startApi({
      workflows: { waiter: () => waiter((text) => ringing.opened.then(() => text)), slow },
    })
    await api.ask({ id, message: '300' })
    await api.ask({ id, message: '301' })
    const runs = (await api.chat(id)).messages.flatMap((m) => m.metadata.runId ?? [])
    const statuses = () =>
      Promise.all(runs.map(async (run: string) => (await api.json(`/api/runs/${run}`)).status))
    await expect.poll(statuses).toEqual(['running', 'running'])
    const events = await api.open({ id, message: 'now', workflow: 'slow' })
    ringing.open()
    await expect.poll(statuses).toEqual(['completed', 'completed'])
    answering.open()
    await events.end()

    const texts = await api.texts(id)
    expect([texts.slice(4, 6), texts.slice(6).sort()]).toEqual([
      ['now', 'Slow answer'],
      ['300', '301'],
    ])
    const { messages } = await api.chat(id)
    expect(JSON.stringify(messages)).not.toContain('branches')
    const selected = await api.send('PATCH', `/api/chats/${id}`, { branch: messages[0].id })
    expect((await selected.json()).messages).toHaveLength(8)
  })

  it('shows a failure after the wait, and goes on from there when retried', async () => {
    const onRing = vi
      .fn(() => 'Rang')
      .mockImplementationOnce(() => {
        throw new Error('Down')
      })
    const api = await startApi({ workflow: () => waiter(onRing) })
    await api.ask({ id, message: '300' })
    const last = async () => (await api.chat(id)).messages.at(-1).metadata
    await expect.poll(last).toMatchObject({ status: 'failed', late: true, resumable: true })
    const retry = async (run: string) => (await api.send('POST', `/api/runs/${run}/retry`)).status
    const { runId } = await last()
    expect([await retry(runId), await retry(runId)]).toEqual([202, 409])
    await expect.poll(() => api.texts(id)).toEqual(['300', '', '', 'Rang'])
  })

  it('keeps its chat from being deleted as unused', async () => {
    const options = { workflow: () => waiter(), retentionDays: 1 }
    const first = await startApi(options)
    await first.ask({ id, message: String(3 * Number(day)) })
    const { metadata } = await (await first.post({ message: 'hello', stream: false })).json()
    await first.close()
    later(2 * Number(day))
    const api = await startApi(options)
    // Asking for the chat itself would lock it, and the sweep passes over what is locked.
    await expect.poll(async () => (await api.fetch(`/api/runs/${metadata.runId}`)).status).toBe(404)
    expect((await api.chat(id)).status).toBe('waiting')
  })
})

describe('an outside event', () => {
  it('needs only its URL, is checked, and is taken once', async () => {
    vi.stubEnv('FLOWHOST_API_KEY', 'a-key-that-the-sender-lacks')
    onTestFinished(() => void vi.unstubAllEnvs())
    const sender = await startApi({ workflow: () => waiter() })
    const api = sender.with({ authorization: 'Bearer a-key-that-the-sender-lacks' })
    const { text: url } = await api.ask({ id, message: 'pay' })
    expect(JSON.stringify((await api.chat(id)).waits)).not.toContain(url.slice(-20))

    expect(await refusal(sender.send('POST', url, { amount: 'ten' }))).toMatchObject({
      status: 400,
      code: 'invalid_payload',
      message: expect.stringContaining('amount'),
    })
    expect((await sender.fetch(url, { method: 'POST', body: '{' })).status).toBe(400)
    expect((await sender.fetch(url)).status).toBe(405)
    for (const wrong of [url.slice(0, -1), `${url}x`, '/api/events/x', '/api/events/%00']) {
      expect([400, 404]).toContain((await sender.send('POST', wrong, { amount: 1 })).status)
    }
    const sent = await Promise.all(
      [1, 2, 3, 4].map((amount) => sender.send('POST', url, { amount })),
    )
    expect(sent.map(({ status }) => status).sort()).toEqual([202, 404, 404, 404])
    const amount = sent.findIndex(({ ok }) => ok) + 1
    await expect.poll(() => api.texts(id)).toEqual(['pay', url, `Paid ${amount}`])
  })

  it.each(['the same', 'another'])(
    'is kept if it comes to %s server before the run is saved',
    async (which) => {
      const workflow = () =>
        waiter().override('begin', async () => {
          const { url } = getContext().listenFor(paid)
          const { status } = await receiver.send('POST', url, { amount: 7 })
          expect(status).toBe(202)
        })
      const api = await startApi({ workflow })
      const receiver = which === 'another' ? await startApi({ workflow }) : api
      await api.ask({ id, message: 'pay' })
      await expect.poll(async () => (await api.texts(id)).at(-1)).toBe('Paid 7')
    },
  )

  it('reaches a run that another server is still working on', async () => {
    const working = gate()
    let url = ''
    const workflow = () =>
      waiter()
        .override('begin', () => ((url = getContext().listenFor(paid).url), rang.with('')))
        .override('ring', () => working.opened)
    const [api, other] = [await startApi({ workflow }), await startApi({ workflow })]
    const events = await api.open({ id, message: 'pay' })
    await expect.poll(() => url).not.toBe('')
    await other.send('POST', url, { amount: 7 })
    expect((await events.end()).text).toBe('Paid 7')
  })

  it('is refused once its time is up', async () => {
    const api = await startApi({ workflow: () => waiter() })
    const { text: url } = await api.ask({ id, message: `pay ${day}` })
    later(Number(day) + 1)
    expect((await api.send('POST', url, { amount: 1 })).status).toBe(404)
    await expect.poll(async () => (await api.texts(id)).at(-1)).toBe('Gave up')
  })

  it('has the base path in its URL', async () => {
    const api = await startApi({ workflow: () => waiter(), basePath: '/support' })
    const answer = await api.send('POST', '/support/api/chat', {
      id,
      message: 'pay',
      stream: false,
    })
    expect(
      (await api.send('POST', (await answer.json()).parts[0].text, { amount: 1 })).status,
    ).toBe(202)
  })
})

describe('a question', () => {
  const answered = humanResponseEvent<string>({ name: 'answered' })
  const asked = humanInputEvent<string>({ name: 'asked' })
  const question = { type: 'data-ask', data: 'Which?', response: answered }
  const asking = (begin: () => unknown) => () =>
    waiter()
      .step('note', { accepts: [answered] }, ({ data }) => stop(`Noted ${data.data}`))
      .override('begin', ({ data }) => (data.userInput === 'ask' ? begin() : stop('Hello')))

  it('closes when its time is up, and the run goes on', async () => {
    const deadline = { timeoutMs: Number(day), onTimeout: gaveUp.with() }
    const api = await startApi({ workflow: asking(() => asked.with({ ...question, ...deadline })) })
    await api.ask({ id, message: 'ask' })
    later(Number(day) + 1)
    await expect.poll(() => api.texts(id)).toEqual(['ask', '', 'Gave up'])
    expect((await api.chat(id)).messages[1].metadata.questions).toMatchObject([{ closed: true }])
    expect((await api.post(reply(id, 'this'))).status).toBe(409)
  })

  it('can be answered after other messages, if its run waits for something else too', async () => {
    const begin = () => (getContext().listenFor(paid), asked.with(question))
    const api = await startApi({ workflow: asking(begin) })
    await api.ask({ id, message: 'ask' })
    await api.ask({ id, message: 'hi' })
    const { messages } = await api.chat(id)
    const part = {
      type: 'data-human_response',
      id: messages[1].metadata.questions[0].id,
      data: 'this',
    }
    await api.ask({ id, parentId: messages[3].id, message: { parts: [part] } })
    expect(await api.texts(id)).toEqual(['ask', '', 'hi', 'Hello', '', 'Noted this'])
  })
})

it('tells a client cheaply that a chat has not changed', async () => {
  const api = await startApi({ workflow: () => waiter() })
  await api.ask({ id, message: day })
  for (const change of [
    () => api.send('PATCH', `/api/chats/${id}`, { title: 'New' }),
    () => api.ask({ id, message: 'hi' }),
    () => api.cancel(id),
  ]) {
    const headers = { 'if-none-match': (await api.fetch(`/api/chats/${id}`)).headers.get('etag')! }
    expect((await api.fetch(`/api/chats/${id}`, { headers })).status).toBe(304)
    await change()
    expect((await api.fetch(`/api/chats/${id}`, { headers })).status).toBe(200)
  }
})
