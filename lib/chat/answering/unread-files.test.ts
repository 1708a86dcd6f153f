import { expect, test } from 'vitest'
import { oneStep } from '../../../test/chat-workflows.ts'
import { modelForTest } from '../../../test/model-for-test.ts'
import { startApi } from '../../../test/start-api.ts'
import { temporaryProject } from '../../../test/temporary-folder.ts'
import type { UIMessage } from '../../protocol/message.ts'
import { unreadFiles, withUnread } from './unread-files.ts'

const notice = (text: string, unattached?: true) => ({
  type: 'data-notice',
  data: { text, unattached },
})
const message: UIMessage = {
  id: 'm',
  role: 'user',
  parts: [notice('big.pdf was not attached.', true), notice('Something else')],
}

test('the model is told of a file that was left out, after the words and any image', () => {
  const files = unreadFiles(message)
  expect(files).toEqual([{ text: 'big.pdf was not attached.', isShown: true }])
  expect(withUnread('Sum it up', files)).toMatch(/^Sum it up\n\n<unread_files>\nbig\.pdf was not/)
  const image = { type: 'image_url' as const, image_url: { url: 'data:,' } }
  expect(withUnread([image], files)).toEqual([image, { type: 'text', text: withUnread('', files) }])
})

test('a message whose files were read is left as it is', () => {
  expect(withUnread('Sum it up', unreadFiles({ ...message, parts: [] }))).toBe('Sum it up')
})

test('the note goes where a model is told the question, and not into userInput', async () => {
  temporaryProject()
  const { llm, requests } = await modelForTest(() => 'Fine')
  const api = await startApi({
    workflow: oneStep(async (topic) => {
      await llm.complete({ prompt: `Write about: ${topic}` })
      await llm.complete({ prompt: 'Rate this passage' })
      return topic
    }),
  })
  const parts = [{ type: 'text', text: 'Sum it up' }, ...message.parts]
  expect((await api.ask({ message: { parts } })).text).toBe('Sum it up')
  expect(requests.map(({ messages }) => messages.at(-1)?.content)).toEqual([
    expect.stringMatching(/^Write about: Sum it up\n\n<unread_files>\nbig\.pdf was not/),
    'Rate this passage',
  ])
})
