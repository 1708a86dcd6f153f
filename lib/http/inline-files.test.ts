import { readdirSync, readFileSync } from 'node:fs'
import fc from 'fast-check'
import { beforeEach, expect, it } from 'vitest'
import { refusal, userMessage } from '../../test/client.ts'
import { modelForTest } from '../../test/model-for-test.ts'
import { startApi } from '../../test/start-api.ts'
import { temporaryProject } from '../../test/temporary-folder.ts'
import { limitsSchema } from '../chat/limits.ts'
import { MemoryBudget } from '../chat/memory-budget.ts'
import { agent, type ChatBody, getStoredFilePath, openIndex, toServerMessage } from '../index.ts'
import { echo, oneStep } from '../../test/chat-workflows.ts'
import { InlineFiles } from './inline-files.ts'
import { collectJson } from './read-body.ts'
import type { Call } from './resource.ts'

beforeEach(() => void temporaryProject())

const uiConfig = { enableFileUpload: true }
const dataUrl = (type: string, bytes: Buffer | string) =>
  `data:${type};base64,${Buffer.from(bytes).toString('base64')}`
const noise = (size: number, seed = 1) =>
  Buffer.from(Array.from({ length: size }, (_, index) => (index * index * seed) % 251))
const file = (filename: string | undefined, mediaType: string, bytes: Buffer | string) => ({
  type: 'file',
  filename,
  mediaType,
  url: dataUrl(mediaType, bytes),
})

it('gives back any JSON, however it is escaped and cut into chunks', async () => {
  const call = { limits: limitsSchema.parse({}), hold: new MemoryBudget(Infinity).hold() } as Call
  const sizes = fc.array(fc.constantFrom(0, 1, 100, 49_151, 49_152, 49_154, 70_001), {
    maxLength: 3,
  })
  const escapes = fc.constantFrom<[string, string]>(['/', '/'], ['/', '\\/'], ['+', '\\u002B'])
  const cuts = fc.array(
    fc.oneof(fc.integer({ min: 1, max: 7 }), fc.integer({ min: 200, max: 30_000 })),
    { minLength: 1 },
  )
  const property = fc.asyncProperty(
    sizes,
    escapes,
    cuts,
    async (lengths, [plain, escaped], steps) => {
      const json = {
        text: 'é "url":"data:a;base64,AAAA" 🦙',
        files: lengths.map((length) => ({ url: dataUrl('image/png', noise(length)), after: 'ü' })),
      }
      const bytes = Buffer.from(JSON.stringify(json).replaceAll(plain, escaped))
      async function* chunks() {
        for (let at = 0, step = 0; at < bytes.length; step++) {
          yield bytes.subarray(at, (at += step % 8 === 7 ? 9000 : steps[step % steps.length]!))
        }
      }
      const inline = new InlineFiles(call, /"url":"data:[^",]{0,200};base64,/)
      const parsed = await collectJson(call, inline.extractFrom(chunks()), Infinity)
      expect(JSON.stringify(parsed).length).toBeLessThan(lengths.length * 66_000 + 100)
      await inline.restoreIn(parsed)
      await inline.discard()
      expect(parsed).toEqual(json)
    },
  )
  await fc.assert(property, { seed: 1, numRuns: 60 })
})

it('makes an attached data URL an upload that can be searched', async () => {
  const workflow = ({ messages }: ChatBody) =>
    oneStep(async (query) => {
      const [attachment] = toServerMessage(messages.at(-1)!).attachments
      const [best] = await (await openIndex()).asRetriever().retrieve(query)
      return `${readFileSync(getStoredFilePath({ id: attachment!.id! }), 'utf8')}|${best?.node.text}`
    })()
  const api = await startApi({ workflow, uiConfig })
  const parts = [{ type: 'text', text: 'locker' }, file(undefined, 'text/plain', 'Locker 4711')]
  expect((await api.ask({ message: { parts } })).text).toBe('Locker 4711|Locker 4711')
})

it('takes a conversation whose photos, sent again each time, outgrow the body limit', async () => {
  const model = await modelForTest(() => 'Nice')
  const workflow = () => agent({ llm: model.llm })
  const api = await startApi({ workflow, uiConfig, limits: { bodyBytes: 100_000 } })
  const png = readFileSync(new URL('../../docs/images/chat.png', import.meta.url))
  const photos = [1, 2, 3].map((seed) => Buffer.concat([png, noise(80_000, seed)]))
  const messages: object[] = []
  for (const [index, photo] of photos.entries()) {
    const question = userMessage(`m${index}`, 'Look')
    messages.push({
      ...question,
      parts: [...question.parts, file('photo.png', 'image/png', photo)],
    })
    messages.push(await (await api.open({ id: 'chat', messages })).message())
  }
  const sent = JSON.stringify(model.requests.at(-1)?.messages)
  expect(photos.map((photo) => sent.includes(dataUrl('image/png', photo)))).toEqual([
    true,
    true,
    true,
  ])
  expect(readdirSync('output/uploads').filter((name) => name.endsWith('.png'))).toHaveLength(3)
  expect(readdirSync('output/uploads/.incoming')).toEqual([])
  const stored = await api.chat('chat')
  expect(stored.messages).toHaveLength(6)
  expect(JSON.stringify(stored)).not.toMatch(/base64|branches/)
})

it('refuses a file that is too large or not base64, and keeps nothing of it', async () => {
  const api = await startApi({ workflow: echo, uiConfig, limits: { uploadBytes: 100_000 } })
  const send = (part: object) => refusal(api.post({ message: { parts: [part] } }))
  const large = file('a.bin', 'application/x-a', noise(200_000))
  expect(await send(large)).toMatchObject({
    status: 413,
    message: expect.stringContaining('upload limit'),
  })
  expect(await send({ ...large, url: `${large.url.slice(0, 90_000)}%%` })).toMatchObject({
    status: 400,
  })
  expect(readdirSync('output/uploads', { recursive: true })).toEqual(['.incoming'])
})

it('makes an upload of a data URL that is not base64', async () => {
  const api = await startApi({ workflow: echo })
  const url = 'data:text/plain;charset=utf-8,caf%C3%A9, 100% é'
  const parts = [{ type: 'file', url, mediaType: 'text/plain' }]
  await api.ask({ id: 'chat', message: { role: 'user', parts } })
  const [stored] = (await api.chat('chat')).messages[0].parts
  expect(await (await api.fetch(stored.url)).text()).toBe('café, 100% é')
})
