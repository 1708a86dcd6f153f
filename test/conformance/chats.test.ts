import { existsSync } from 'node:fs'
import { beforeEach, describe, expect, it, vi } from 'vitest'
import { type ChatBody, getStoredFilePath, toServerMessage } from '../../lib/index.ts'
import { echo, emit, gate, oneStep, untilAborted } from '../chat-workflows.ts'
import { refusal, textOf, userMessage } from '../client.ts'
import { startApi } from '../start-api.ts'
import { temporaryProject } from '../temporary-folder.ts'

beforeEach(() => void temporaryProject())

const titles = (list: { chats: { title: string }[] }) => list.chats.map(({ title }) => title)

describe('stored chats', () => {
  it('open whole after a restart, whatever characters they hold', async () => {
    const text = "nul \0 quote ' mark ? $1 lone \ud800 予算 😀"
    const before = await startApi({ workflow: echo })
    await before.ask({ id: 'chat', message: text })
    await before.close()
    const after = await startApi({ workflow: echo })
    await after.ask({ id: 'chat', message: 'more' })
    expect(await after.texts('chat')).toEqual([text, `You said ${text}`, 'more', 'You said more'])
  })

  it('are listed in pages, the last used first', async () => {
    const user = await (await startApi({ workflow: echo })).visitor()
    for (const id of ['a', 'b', 'c', 'd', 'e']) await user.ask({ id, message: id })
    const pages = [await user.json('/api/chats?limit=2')]
    while (pages.at(-1).nextCursor) {
      pages.push(await user.json(`/api/chats?limit=2&cursor=${pages.at(-1).nextCursor}`))
    }
    expect(pages.map(titles)).toEqual([['e', 'd'], ['c', 'b'], ['a']])
    expect(await refusal(user.fetch('/api/chats?cursor=x'))).toMatchObject({ status: 400 })
  })

  it('are found by title or text, with wildcards taken as text', async () => {
    const user = await (await startApi({ workflow: echo })).visitor()
    await user.ask({ id: 'a', message: 'ÉCOLE 50% off' })
    await user.ask({ id: 'b', message: '500 offers' })
    await user.ask({ id: 'b', message: 'a later word' })
    await user.send('PATCH', '/api/chats/b', { title: 'Renamed' })
    const find = async (q: string) =>
      titles(await user.json(`/api/chats?q=${encodeURIComponent(q)}`))
    expect(await find('école')).toEqual(['ÉCOLE 50% off'])
    expect(await find('50%')).toEqual(['ÉCOLE 50% off'])
    expect(await find('later')).toEqual(['Renamed'])
    expect(await find('renamed')).toEqual(['Renamed'])
    expect(await find("_' OR 1=1 --")).toEqual([])
  })

  it('are deleted with their runs and uploads, even while answering', async () => {
    const workflow = oneStep(() => untilAborted())
    const api = await startApi({ workflow, uiConfig: { enableFileUpload: true } })
    const { id, url } = await (await api.upload('photo.png', 'bytes')).json()
    const parts = [{ type: 'file', url, mediaType: 'image/png', filename: 'photo.png' }]
    const events = await api.open({ id: 'chat', message: { parts } })
    expect((await api.send('DELETE', '/api/chats/chat')).status).toBe(204)
    expect((await events.end()).types.at(-1)).toBe('abort')
    for (const path of ['/api/chats/chat', `/api/runs/${events.runId}`, url]) {
      expect((await api.fetch(path)).status).toBe(404)
    }
    expect(existsSync(getStoredFilePath({ id }))).toBe(false)
  })

  it('are deleted after the retention period, unless they are being answered', async () => {
    const workflow = oneStep((input) => (input === 'slow' ? untilAborted() : 'done'))
    const api = await startApi({ workflow, retentionDays: 1e-6 })
    await api.open({ id: 'busy', message: 'slow' })
    await api.ask({ id: 'old', message: 'hi' })
    await expect.poll(async () => (await api.fetch('/api/chats/old')).status).toBe(404)
    expect((await api.chat('busy')).status).toBe('running')
  })
})

describe('branches', () => {
  it('keep both sides when turn 2 of 4 is edited', async () => {
    const api = await startApi({ workflow: echo })
    for (const n of '1234') await api.ask({ id: 'chat', message: userMessage(`u${n}`, n) })
    const original = await api.chat('chat')
    await api.ask({
      id: 'chat',
      message: userMessage('edit', 'two'),
      parentId: original.messages[1].id,
    })

    const edited = await api.chat('chat')
    expect(edited.messages.map(textOf)).toEqual(['1', 'You said 1', 'two', 'You said two'])
    expect(edited.messages[2].metadata.branches).toEqual(['u2', 'edit'])
    const back = await (await api.send('PATCH', '/api/chats/chat', { branch: 'u2' })).json()
    expect(back.messages.map(textOf)).toEqual(original.messages.map(textOf))
  })

  it('follow a stock useChat client, which reuses the id of a message that it edits', async () => {
    const api = await startApi({ workflow: echo })
    const turn = async (messages: object[], trigger = 'submit-message') =>
      (await api.open({ id: 'chat', messages, trigger })).message()
    const first = await turn([userMessage('u1', 'red')])
    const again = await turn([userMessage('u1', 'red')], 'regenerate-message')
    expect((await api.chat('chat')).messages[1].metadata.branches).toEqual([first.id, again.id])

    const green = await turn([userMessage('u1', 'green')])
    await turn([userMessage('u1', 'green'), green, userMessage('u2', 'blue')])
    const { messages } = await api.chat('chat')
    expect(messages.map(textOf)).toEqual(['green', 'You said green', 'blue', 'You said blue'])
    expect(messages[0].metadata.branches).toHaveLength(2)
  })

  it('are not made by a client that resends the conversation without ids', async () => {
    const api = await startApi({ workflow: echo })
    const messages = [{ role: 'user', content: 'one' }]
    await api.ask({ id: 'chat', messages })
    messages.push({ role: 'assistant', content: 'You said one' }, { role: 'user', content: 'two' })
    await api.ask({ id: 'chat', messages })
    const stored = (await api.chat('chat')).messages
    expect(stored).toHaveLength(4)
    expect(JSON.stringify(stored)).not.toContain('branches')
  })
})

describe('artifact edits', () => {
  const version = (content: string) => ({
    type: 'document',
    created_at: 1,
    data: { title: 'Colour', type: 'markdown', content },
  })
  const contents = (messages: ChatBody['messages']) =>
    messages.flatMap(
      (message) => toServerMessage(message).getLastArtifact('document')?.data.content ?? [],
    )

  it('survive a version that the model is writing, and reach the next turn', async () => {
    const { open, opened } = gate()
    const factory = vi.fn<(body: ChatBody) => ReturnType<typeof echo>>(
      oneStep(async (input) => {
        if (input === 'blue') await opened
        emit({ type: 'data-artifact', data: version(input) })
      }),
    )
    const api = await startApi({ workflow: factory })
    const red = await (await api.open({ id: 'chat', message: userMessage('u1', 'red') })).message()
    await api.send('POST', '/api/chats/chat/artifacts', { artifact: version('pink') })

    const messages = [userMessage('u1', 'red'), red, userMessage('u2', 'blue')]
    const writing = await api.open({ id: 'chat', messages })
    await api.send('POST', '/api/chats/chat/artifacts', { artifact: version('green') })
    open()
    await writing.end()
    expect(contents(factory.mock.lastCall![0].messages)).toEqual(['pink'])
    expect(contents((await api.chat('chat')).messages)).toEqual(['pink', 'green', 'blue'])
  })
})

describe('ownership', () => {
  const auth = (request: Request) => {
    const id = request.headers.get('x-user')
    return id ? { id } : null
  }

  it.each(['auth', 'cookies'])('hides everything of one person from another: %s', async (kind) => {
    const api = await startApi({
      workflow: oneStep(() => untilAborted()),
      auth: kind === 'auth' ? auth : undefined,
      uiConfig: { enableFileUpload: true },
    })
    const person = (name: string) =>
      kind === 'auth' ? api.with({ 'x-user': name }) : api.visitor()
    const [owner, other] = [await person('owner'), await person('other')]
    const events = await (await owner.open({ id: 'chat', message: 'hi' })).until((e) => e.frames[0])
    const { url } = await (await owner.upload('a.png', 'bytes')).json()
    const artifact = { type: 'x', created_at: 1, data: {} }

    for (const stranger of kind === 'auth' ? [other] : [other, api]) {
      const attempts = await Promise.all([
        stranger.fetch('/api/chats/chat'),
        stranger.fetch('/api/chat/chat/stream'),
        stranger.fetch(`/api/runs/${events.runId}`),
        stranger.fetch(url),
        stranger.fetch(url.replace('uploads/', '%2Fuploads%2F')),
        stranger.cancel('chat'),
        stranger.post({ id: 'chat', message: 'mine now' }),
        stranger.post({ message: { parts: [{ type: 'file', url, mediaType: 'image/png' }] } }),
        stranger.send('PATCH', '/api/chats/chat', { title: 'Mine' }),
        stranger.send('POST', '/api/chats/chat/artifacts', { artifact }),
        stranger.send('DELETE', '/api/chats/chat'),
      ])
      expect(new Set(attempts.map(({ status }) => status))).toEqual(new Set([404]))
      expect((await stranger.json('/api/chats')).chats).toEqual([])
    }
    expect(await owner.chat('chat')).toMatchObject({ title: 'hi', status: 'running' })
    expect(await (await owner.fetch(url)).text()).toBe('bytes')
  })

  it('lets a caller with no identity reach its chats by id, but list none', async () => {
    const api = await startApi({ workflow: echo })
    const { chatId } = await api.ask({ message: 'hi' })
    expect(await api.texts(chatId)).toHaveLength(2)
    expect((await api.json('/api/chats')).chats).toEqual([])
  })

  it('limits the runs of each identity, but not of callers with none together', async () => {
    const api = await startApi({
      workflow: oneStep(() => untilAborted()),
      limits: { runsPerUser: 2 },
    })
    const statuses = async (client: Pick<typeof api, 'post'>) => {
      const responses = await Promise.all([1, 2, 3, 4].map(() => client.post({ message: 'hi' })))
      return responses.map((response) =>
        [response.status, response.headers.has('retry-after')].join(),
      )
    }
    expect((await statuses(await api.visitor())).sort().join(' ')).toBe(
      '200,false 200,false 429,true 429,true',
    )
    expect(new Set(await statuses(api))).toEqual(new Set(['200,false']))
  })
})
