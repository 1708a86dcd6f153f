import { beforeEach, expect, it } from 'vitest'
import { emit, gate, oneStep } from '../../test/chat-workflows.ts'
import { userMessage } from '../../test/client.ts'
import { startApi } from '../../test/start-api.ts'
import { temporaryProject } from '../../test/temporary-folder.ts'
import { type ChatBody, currentArtifacts } from '../index.ts'

beforeEach(() => void temporaryProject())

const version = (content: string, title = 'Note') => ({
  type: 'document',
  created_at: 1,
  data: { title, type: 'markdown', content },
})

const textsIn = (messages: ChatBody['messages']) =>
  currentArtifacts(messages).map(({ data }) => ('content' in data ? data.content : data.code))

/** A chat with a note, whose next message is answered by `second`. */
async function withNote(second: () => unknown = () => {}) {
  const seen: string[][] = []
  const api = await startApi({
    suggestNextQuestions: false,
    workflow: ({ messages }) => {
      seen.push(textsIn(messages))
      return oneStep(async (input) => {
        if (input === 'first') emit({ type: 'data-artifact', data: version('One. Two.') })
        else await second()
      })()
    },
  })
  await api.ask({ id: 'chat', message: 'first' })
  const save = async (content: string, base?: string) =>
    (
      await api.send('POST', '/api/chats/chat/artifacts', { artifact: version(content), base })
    ).json()
  return { api, save, seen }
}

it('merges two edits of one version, marks a conflict, and stores a repeated save once', async () => {
  const { save } = await withNote()
  expect((await save('Eins. Two.', 'One. Two.')).part.data).toEqual(version('Eins. Two.'))
  const merged = await save('One. 2.', 'One. Two.')
  expect(merged.part.data).toEqual({ ...version('Eins. 2.'), merge_state: 'clean' })
  expect(await save('One. 2.', 'One. Two.')).toEqual(merged)
  const clash = await save('Uno. Two.', 'One. Two.')
  expect(clash.part.data).toEqual({ ...version('Uno. 2.'), merge_state: 'conflict' })
})

it.each([
  ['One. 2.', 'Eins. 2.', 'clean'],
  ['Uno. Two.', 'Uno. Two.', 'conflict'],
])('merges an edit saved during an answer into its %j', async (written, text, merge_state) => {
  const { open, opened } = gate()
  const { api, save } = await withNote(async () => {
    await opened
    emit({ type: 'data-artifact', data: version(written) })
  })
  const answer = await api.open({ id: 'chat', message: 'second' })
  await save('Eins. Two.', 'One. Two.')
  open()
  await answer.end()
  const { parts } = (await api.chat('chat')).messages.at(-1)!
  expect(parts).toMatchObject([{ data: { ...version(text), merge_state } }])
})

const streamed = { ...version('On'), write_state: 'streaming' }

it.each([
  ['failed', undefined, true],
  ['failed in the middle of a version', streamed, true],
  ['failed after a version', version('Other.'), true],
  ['only talked', undefined, false],
  ['wrote something else', version('Born 1990', 'CV'), false],
])('keeps an edit as the base when an answer that %s is replaced', async (_, data, fails) => {
  const { api, save, seen } = await withNote(() => {
    if (data) emit({ type: 'data-artifact', data })
    if (fails) throw new Error('No luck')
  })
  const [, first] = (await api.chat('chat')).messages
  const message = userMessage('u2', 'second')
  await (await api.open({ id: 'chat', message })).end()
  await save('Mine.')
  expect(textsIn((await api.chat('chat')).messages as ChatBody['messages']).at(-1)).toBe('Mine.')

  await (await api.open({ id: 'chat', message, trigger: 'regenerate-message' })).end()
  await (await api.open({ id: 'chat', message: 'reworded', parentId: first!.id })).end()
  expect(seen.slice(2)).toEqual([['Mine.'], ['Mine.']])
})

it('retries from the later of two edits, when the first was saved during the answer', async () => {
  const { open, opened } = gate()
  const { api, save, seen } = await withNote(() => opened.then(() => Promise.reject(new Error())))
  const message = userMessage('u2', 'second')
  const answer = await api.open({ id: 'chat', message })
  await save('During.')
  open()
  await answer.end()
  await save('After.')
  await (await api.open({ id: 'chat', message, trigger: 'regenerate-message' })).end()
  expect(seen.at(-1)).toEqual(['After.'])
})
