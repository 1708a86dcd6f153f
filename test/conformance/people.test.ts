import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { basename } from 'node:path'
import { parse } from 'csv-parse/sync'
import { beforeEach, describe, expect, it } from 'vitest'
import {
  createWorkflow,
  extractText,
  fileEvent,
  getContext,
  humanInputEvent,
  humanResponseEvent,
  openIndex,
  saveChatFile,
  startAgentEvent,
  stopAgentEvent,
  tableTool,
  toSourceEvent,
} from '../../lib/index.ts'
import { echo, emit, oneStep, say } from '../chat-workflows.ts'
import { type Client, refusal, reply, textOf, userMessage } from '../client.ts'
import { startWithStaff } from '../staff.ts'
import { temporaryProject } from '../temporary-folder.ts'
import { WordEmbedding } from '../word-embedding.ts'

beforeEach(() => {
  temporaryProject({ 'data/hr/pay.csv': 'salary\n91000\n', 'data/leave.md': 'Leave is 30 days.' })
})

const search = async (query: string) => (await openIndex()).asRetriever().retrieve(query)

const quoting = oneStep(async (question) => {
  const nodes = await search(question)
  getContext().sendEvent(toSourceEvent(nodes))
  return nodes.map(({ node }) => `${node.text}[citation:${node.id_}]`).join() || 'Nothing.'
})

const answer = async (client: Client, body: object) =>
  (await client.post({ stream: false, ...body })).json()

async function share(client: Client, chat: string) {
  const { url } = await (await client.send('POST', `/api/chats/${chat}/share`)).json()
  return `/api/shares/${/\/share\/(.+)$/.exec(url)![1]}`
}

describe('a rule', () => {
  it('applies once it is changed, with nothing embedded again, and to links that were shared', async () => {
    const embedModel = new WordEmbedding()
    const before = await startWithStaff({ workflow: quoting, embedModel, access: {} })
    expect((await before.bob.ask({ id: 'chat', message: 'salary' })).text).toContain('91000')
    const link = await share(before.bob, 'chat')
    await before.api.close()

    embedModel.batches.length = 0
    const { ann, ida } = await startWithStaff({ workflow: quoting, embedModel })
    expect((await ida.ask({ message: 'salary' })).text).not.toContain('91000')
    expect((await ann.ask({ message: 'salary' })).text).toContain('91000')
    expect([(await ida.fetch(link)).status, (await ann.fetch(link)).status]).toEqual([404, 200])
    expect(embedModel.texts).toEqual([])
  })

  it('goes by the groups that a user has when they continue a run, or retry it', async () => {
    const [ask, told] = [humanInputEvent(), humanResponseEvent()]
    let isDown = false
    const workflow = () =>
      createWorkflow()
        .handle([startAgentEvent], () => ask.with({ type: 'data-ask', data: {}, response: told }))
        .handle([told], async () => {
          if (isDown) throw new Error('Down')
          return stopAgentEvent.with({ result: `${(await search('salary')).length} found` })
        })
    const { ann, as } = await startWithStaff({ workflow })
    for (const id of ['stays', 'leaves', 'retries']) await ann.ask({ id, message: 'Go' })
    expect((await ann.ask(reply('stays', true))).text).toBe('1 found')
    expect((await as('ann').ask(reply('leaves', true))).text).toBe('0 found')

    isDown = true
    await ann.ask(reply('retries', true))
    isDown = false
    const [message] = (await ann.chat('retries')).messages
    const retry = { id: 'retries', message, trigger: 'regenerate-message' }
    expect((await as('ann').ask(retry)).text).toBe('0 found')
  })
})

describe('feedback', () => {
  async function rate(client: Client, id: string, message: string, feedback: object) {
    const path = `/api/chats/${id}/messages/${(await answer(client, { id, message })).id}/feedback`
    expect((await client.send('PUT', path, feedback)).status).toBe(200)
    return path
  }

  it('shows admins the rated exchange alone, until it is taken back or the chat is deleted', async () => {
    const { bob, ida } = await startWithStaff({ workflow: quoting })
    await bob.ask({ id: 'chat', message: 'Something private' })
    const path = await rate(bob, 'chat', 'leave', { rating: 'up', comment: ' Good\0 ' })
    await rate(bob, 'other', 'holidays', { rating: 'down' })
    expect((await bob.chat('chat')).messages[3].metadata.feedback).toEqual({
      rating: 'up',
      comment: 'Good\0',
    })

    const first = await ida.json('/api/admin/feedback?limit=1')
    const second = await ida.json(`/api/admin/feedback?cursor=${first.nextCursor}`)
    expect(first.feedback).toMatchObject([
      { rating: 'down', question: 'holidays', userName: 'BOB' },
    ])
    expect(second.feedback).toMatchObject([
      { answer: 'Leave is 30 days.', sources: ['data/leave.md'] },
    ])
    expect(JSON.stringify(second)).not.toContain('private')

    expect(await refusal(bob.send('PUT', path, { rating: 5 }))).toMatchObject({ status: 400 })
    await bob.send('PUT', path, { rating: null })
    await bob.send('DELETE', '/api/chats/other')
    expect(await ida.json('/api/admin/feedback')).toEqual({ feedback: [], nextCursor: null })
  })

  it('has no text for an admin who may not read what an earlier turn drew on', async () => {
    const { ann, ida, as } = await startWithStaff({ workflow: quoting })
    await ann.ask({ id: 'chat', message: 'salary' })
    await rate(ann, 'chat', 'Why 91000?', { rating: 'down', comment: 'Too low' })
    await rate(ann, 'chat', 'Why?', { rating: 'down', comment: 'Too low' })
    const { feedback } = await ida.json('/api/admin/feedback')
    expect(feedback).toMatchObject([{ withheld: true }, { withheld: true }])
    expect(JSON.stringify(feedback)).not.toMatch(/Why|Too low|pay/)

    const cases = await (await as('eve', 'it, hr').fetch('/api/admin/feedback?format=cases')).text()
    expect(JSON.parse(cases.split('\n')[0]!)).toMatchObject({
      question: 'Why?',
      user: { id: 'ann', groups: ['hr'] },
      badAnswer: 'Nothing.',
    })
  })

  it('is exported with formulas, quotes and line breaks as text', async () => {
    const { as, ida } = await startWithStaff({ workflow: echo })
    await rate(as('@bob'), 'chat', ' =1+1', { rating: 'up', comment: '-2, "文"\n=3' })
    const bytes = Buffer.from(
      await (await ida.fetch('/api/admin/feedback?format=csv')).arrayBuffer(),
    )
    expect(parse(bytes, { bom: true, columns: true })).toMatchObject([
      {
        user: "'@bob",
        question: "' =1+1",
        comment: `'-2, "文"\n=3`,
        ratedAt: expect.stringMatching(/Z$/),
      },
    ])
    expect(await (await ida.fetch('/api/admin/usage?format=csv')).text()).toContain(`,"'@bob",`)
  })
})

describe('a shared link', () => {
  it('shows the branch as it stood to those who sign in, until it is revoked', async () => {
    const { api, ann, bob } = await startWithStaff({ workflow: quoting })
    const { id } = await answer(ann, { id: 'chat', message: userMessage('first', 'leave') })
    await ann.send('PUT', `/api/chats/chat/messages/${id}/feedback`, {
      rating: 'up',
      comment: 'Mine',
    })
    const link = await share(ann, 'chat')
    expect(await share(ann, 'chat')).toBe(link)
    const shown = await bob.json(link)
    expect(shown.messages.map(textOf)).toEqual(['leave', expect.stringContaining('30 days')])
    expect(JSON.stringify(shown)).not.toContain('Mine')
    expect((await api.fetch(link)).status).toBe(401)

    const artifact = {
      type: 'code',
      created_at: 1,
      data: { file_name: 'a', code: 'a', language: 'a' },
    }
    expect((await ann.send('POST', '/api/chats/chat/artifacts', { artifact })).status).toBe(200)
    await ann.send('PATCH', '/api/chats/chat', { title: 'Later' })
    await ann.ask({ id: 'chat', message: 'salary' })
    const later = await share(ann, 'chat')
    await ann.ask({ id: 'chat', message: 'Edited', parentId: null })
    expect(await bob.json(link)).toEqual(shown)
    expect((await bob.fetch(later)).status).toBe(404)
    expect((await ann.chat('chat')).shared).toBe(true)

    await ann.send('DELETE', '/api/chats/chat/share')
    for (const each of [link, later]) expect((await ann.fetch(each)).status).toBe(404)
  })

  it('does not show a later edit that is filed under an earlier message', async () => {
    const letter = (code: string) => ({
      type: 'code',
      created_at: 1,
      data: { file_name: 'letter', code, language: 'text' },
    })
    const { ann, bob } = await startWithStaff({
      workflow: ({ messages }) =>
        oneStep(() => {
          if (messages.length === 1) emit({ type: 'data-artifact', data: letter('Dear Bob') })
          say('Done')
        })(),
    })
    const first = await answer(ann, { id: 'chat', message: 'Write' })
    await ann.ask({ id: 'chat', message: 'Thanks' })
    const link = await share(ann, 'chat')
    const shown = await bob.json(link)

    const saved = await ann.send('POST', '/api/chats/chat/artifacts', {
      artifact: letter('Private'),
    })
    expect(await saved.json()).toMatchObject({ messageId: first.id })
    expect(await bob.json(link)).toEqual(shown)
    expect(JSON.stringify(await bob.json(await share(ann, 'chat')))).toContain('Private')
  })

  it('is refused for what a tool read or a closed workflow said, though no source is shown', async () => {
    const calling = (call: () => Promise<unknown>) => oneStep(async () => (await call(), 'A lot.'))
    const { ann, bob } = await startWithStaff({
      workflows: {
        table: calling(async () => tableTool().call({ file: 'hr/pay.csv' })),
        read: calling(async () => (await openIndex()).readTool().call({ file: 'pay' })),
        payroll: echo,
      },
      access: { documents: { 'hr/': ['hr'] }, workflows: { payroll: ['hr'] } },
    })
    for (const workflow of ['table', 'read', 'payroll']) {
      await ann.ask({ id: workflow, workflow, message: 'Go' })
      const link = await share(ann, workflow)
      expect([(await ann.fetch(link)).status, (await bob.fetch(link)).status], workflow).toEqual([
        200, 404,
      ])
    }
  })
})

describe('a generated file', () => {
  const saving = oneStep(async (content) => {
    const data = await saveChatFile('../Bericht (1).md', content.replace('nothing', ''))
    getContext().sendEvent(fileEvent.with({ type: 'data-file', data }))
  })

  it("is its chat's: for the owner and for viewers of its link, and gone with it", async () => {
    const { ann, bob } = await startWithStaff({ workflow: saving })
    const urlOf = async (id: string, message: string) =>
      (await answer(ann, { id, message })).parts[0].data.url
    const [url, same] = [await urlOf('chat', 'Report'), await urlOf('other', 'Report')]
    const link = await share(ann, 'chat')
    const later = await urlOf('chat', 'nothing')
    expect((await ann.fetch(url)).headers.get('content-disposition')).toContain('"Bericht (1).md"')
    expect((await ann.fetch(later)).status).toBe(200)
    expect((await bob.fetch(url)).status).toBe(404)

    const shared: string = (await bob.json(link)).messages[1].parts[0].data.url
    expect(await (await bob.fetch(shared)).text()).toBe('Report')
    expect((await bob.fetch(shared.replace(/[^/]+$/, later.split('/').at(-1)))).status).toBe(404)

    await ann.send('DELETE', '/api/chats/chat')
    expect(readdirSync('output/uploads').sort()).toEqual(['.incoming', same.split('/').at(-1)])
    expect((await bob.fetch(shared)).status).toBe(404)
  })
})

it('leaves no text of a deleted chat, upload or document on disk after a clean stop', async () => {
  const [ask, told] = [humanInputEvent(), humanResponseEvent()]
  const workflow = () =>
    createWorkflow()
      .handle([startAgentEvent], ({ data }) =>
        ask.with({
          type: 'data-ask',
          data: { about: extractText(data.userInput) },
          response: told,
        }),
      )
      .handle([told], ({ data }) => stopAgentEvent.with({ result: String(data.data) }))
  const { api, ann, ida } = await startWithStaff({ workflow, uiConfig: { enableFileUpload: true } })
  const { url } = await (await ann.upload('zebulon.txt', 'Zebulon attached. '.repeat(2000))).json()
  const parts = [
    { type: 'text', text: 'Zebulon asks' },
    { type: 'file', url, mediaType: 'text/plain' },
  ]
  await ann.ask({ id: 'chat', message: { role: 'user', parts } })
  await ann.ask(reply('chat', 'Zebulon replies'))
  await share(ann, 'chat')
  await ann.ask({ id: 'kept', message: 'Quentin stays' })
  await ida.fetch('/api/documents/note.txt', { method: 'PUT', body: 'Zebulon wrote.' })
  const holding = (word: RegExp) =>
    readdirSync('.', { recursive: true, encoding: 'utf8' })
      .filter((path) => statSync(path).isFile() && word.test(readFileSync(path, 'latin1')))
      .map((path) => basename(path))

  await ann.send('DELETE', '/api/chats/chat')
  await ida.send('DELETE', '/api/documents/note.txt')
  await api.close()
  expect(holding(/zebulon/i)).toEqual([])
  expect(holding(/30 days/)).toContain('vectors.sqlite')
  if (existsSync('storage/chats.db')) expect(holding(/Quentin/)).toEqual(['chats.db'])
})
