import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import fc from 'fast-check'
import { expect, it, onTestFinished } from 'vitest'
import { type Client, reply, textOf, userMessage } from '../client.ts'
import { serverProcesses } from '../durability/server-process.ts'
import { startScriptedModel } from '../scripted-model.ts'
import { Events } from '../sse.ts'
import { temporaryFolder } from '../temporary-folder.ts'

const kills = Number(process.env.CHAOS_KILLS ?? 10)
const seed = Number(process.env.CHAOS_SEED ?? 1)
const users = 8
const waitingUsers = 3
const leaseMs = 1500
const startServer = serverProcesses()

const stepsAnswer = (input: string) => `a0 b0 c0 a1 b1 c1 a2 b2 c2 a3 b3 c3 ${input} 4 111`

/** Orders the item that the user names, and then says what the tool told it. */
function orderingModel() {
  return startScriptedModel(({ messages }) => {
    const last = messages.at(-1)!
    if (last.role !== 'tool')
      return { toolCalls: [{ name: 'order', args: { item: last.content } }] }
    const outcome = /placed|unknown/.exec(String(last.content))?.[0] ?? 'denied'
    return { text: `The order is ${outcome} now`, delayMs: 30 }
  })
}

/** Repeats a request on any server that is up, until one accepts or refuses it. */
async function persist(servers: Client[], request: (server: Client) => Promise<Response>) {
  for (let turn = Math.floor(Math.random() * servers.length); ; turn++) {
    const response = await request(servers[turn % servers.length]!).catch(() => undefined)
    if (response && response.status < 500) return response
    await sleep(50)
  }
}

/** One person's chat of two turns, as a careful client would hold it. */
async function converse(servers: Client[], id: string, approves: boolean) {
  async function settled() {
    for (;;) {
      const response = await persist(servers, (server) => server.fetch(`/api/chats/${id}`))
      expect(response.status, `${id} was accepted, so it must exist`).toBe(200)
      const chat = await response.json().catch(() => ({ status: 'running' }))
      if (chat.status !== 'running') return chat
      await sleep(100)
    }
  }
  async function send(body: object) {
    const response = await persist(servers, (server) => server.post(body))
    const events = response.ok ? new Events(response) : undefined
    await events?.end().catch(() => {})
    return { seen: events?.text ?? '', chat: await settled() }
  }

  const { seen } = await send({ id, message: userMessage('first', id), workflow: 'steps' })
  expect(seen).toBe(stepsAnswer(id).slice(0, seen.length))
  const { chat } = await send({ id, message: userMessage('second', id), workflow: 'orders' })
  if (chat.status !== 'waiting') return chat
  const { toolCallId } = chat.messages.at(-1).parts.at(-1).data
  return (await send(reply(id, { toolCallId, approved: approves }))).chat
}

/** A background run that gets a timer, a webhook and an approval. Gives what it says that it got. */
async function deliverAll(servers: Client[], folder: string, id: string) {
  const send = (path: string, body: unknown, headers = {}) =>
    persist(servers, (server) => server.with(headers).send('POST', path, body))
  const get = async (path: string, headers = {}) =>
    (await persist(servers, (server) => server.with(headers).fetch(path))).json().catch(() => ({}))
  async function until<T>(look: () => T | Promise<T>) {
    for (; ; await sleep(50)) {
      const found = await look()
      if (found) return found
    }
  }
  const start = () =>
    send('/api/runs', { workflow: 'waits', message: id }, { 'idempotency-key': id })
  const run = await until(async () => (await start()).json().catch(() => undefined))
  const ended = async () => {
    const report = await get(`/api/runs/${run.id}`)
    return /completed|failed|cancelled/.test(report.status) && report
  }

  const file = join(folder, `${id}.url`)
  await until(async () => existsSync(file) || ended())
  const url = existsSync(file) ? readFileSync(file, 'utf8') : '/api/events/none'
  let tries = 0
  const { status } = await persist(servers, (server) => server.send('POST', url, ++tries))
  const boss = { 'x-user': 'boss' }
  const approval = await until(async () => {
    const { approvals = [] } = await get('/api/approvals', boss)
    return approvals.find(({ args }) => args.id === id) ?? ended()
  })
  await send(`/api/approvals/${approval.id}`, { approved: true }, boss)
  const report = await until(ended)
  const messages = await until(async () => (await get(`/api/chats/${run.chatId}`)).messages)
  return { report, status, tries, texts: messages.map(textOf) as string[] }
}

it(
  `loses and doubles nothing under ${kills} kills`,
  { timeout: 120_000 + kills * 10_000 },
  async () => {
    const folder = temporaryFolder()
    const model = await orderingModel()
    onTestFinished(model.close)
    const start = () =>
      startServer(
        folder,
        { leaseMs, runsPerUser: 100 },
        { OPENAI_BASE_URL: model.url, MODEL: 'scripted', WITH_AUTH: '1' },
      )
    const servers = [await start(), await start()]

    let calm = false
    const chats: { approves: boolean; chat: Awaited<ReturnType<typeof converse>> }[] = []
    const waited: Awaited<ReturnType<typeof deliverAll>>[] = []
    const load = Promise.all(
      Array.from({ length: users + waitingUsers }, async (_, user) => {
        for (let n = 0; !calm; n++) {
          const id = `chat-${user}-${n}`
          const approves = (user + n) % 4 > 0
          if (user >= users) waited.push(await deliverAll(servers, folder, id))
          else chats.push({ approves, chat: await converse(servers, id, approves) })
        }
      }),
    )
    load.catch(() => (calm = true))

    const blow = fc.record({ afterMs: fc.nat(900), victim: fc.nat(1) })
    const blows = fc.sample(fc.noBias(blow), { seed, numRuns: kills })
    for (const [index, { afterMs, victim }] of blows.entries()) {
      if (calm) break
      await sleep(afterMs)
      if (index % 5 === 2) {
        // Its runs are taken over while it is frozen, and it wakes up believing that it has them.
        servers[victim]!.child.kill('SIGSTOP')
        await sleep(leaseMs * 1.6)
        servers[victim]!.child.kill('SIGCONT')
        await sleep(500)
      }
      await servers[victim]!.kill()
      servers[victim] = await start()
    }
    calm = true
    await load

    const ledger = join(folder, 'orders.log')
    const orders = existsSync(ledger) ? readFileSync(ledger, 'utf8').split('\n') : []
    const tally = { chats: chats.length, placed: 0, denied: 0, unknown: 0, givenUp: 0, waits: 0 }
    for (const { approves, chat } of chats) {
      expect(chat.status).toBe('idle')
      expect(JSON.stringify(chat), 'a repeated request makes no branch').not.toContain('branches')
      const timesOrdered = orders.filter((item) => item === chat.id).length
      expect(timesOrdered).toBeLessThanOrEqual(approves ? 1 : 0)
      if (JSON.stringify(chat).includes('restarted 5 times')) {
        tally.givenUp++
        continue
      }
      const texts: string[] = chat.messages.map(textOf)
      const outcome = !approves ? 'denied' : texts[5]?.includes('unknown') ? 'unknown' : 'placed'
      expect(texts).toEqual([
        chat.id,
        stepsAnswer(chat.id),
        chat.id,
        '',
        '',
        `The order is ${outcome} now`,
      ])
      if (outcome === 'placed') expect(timesOrdered).toBe(1)
      tally[outcome]++
    }
    for (const { report, status, tries, texts } of waited) {
      expect(report).toMatchObject({ status: 'completed' })
      const [, taken] = /^approval, call (\d+), timer$/.exec(report.result) ?? []
      expect(taken, report.result).toBeDefined()
      // A try whose response was lost may have been taken, and then the next one is refused.
      expect(status).toBe(Number(taken) === tries ? 202 : 404)
      expect(texts.filter((text) => text === report.result)).toHaveLength(1)
      tally.waits++
    }
    expect(tally.waits).toBeGreaterThan(0)
    expect(tally.placed).toBeGreaterThan(0)
    console.log(`Chaos, seed ${seed}, ${kills} kills:`, tally)
  },
)
