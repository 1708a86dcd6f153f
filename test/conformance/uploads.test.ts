import { beforeEach, expect, it } from 'vitest'
import { FlowhostError, openIndex } from '../../lib/index.ts'
import { latch } from '../../lib/workflow/fixtures/latch.ts'
import { oneStep } from '../chat-workflows.ts'
import { startApi } from '../start-api.ts'
import { temporaryProject } from '../temporary-folder.ts'
import { WordEmbedding } from '../word-embedding.ts'

beforeEach(() => void temporaryProject())

const file = { type: 'file', filename: 'locker.txt', url: 'data:text/plain,Locker 4711' }
const message = { parts: [{ type: 'text', text: 'locker' }, file] }

function startSearching(embedModel: WordEmbedding) {
  const workflow = oneStep(async (query) => {
    const [best] = await (await openIndex()).asRetriever().retrieve(query)
    return best?.node.text ?? 'Nothing found'
  })
  return startApi({ workflow, embedModel, uiConfig: { enableFileUpload: true } })
}

it('reads a file again if the embedding model was down when it first came', async () => {
  const embedModel = new WordEmbedding()
  embedModel.onBatch = () => Promise.reject(new FlowhostError('model_unreachable', 'It is down.'))
  const api = await startSearching(embedModel)
  expect((await api.ask({ message })).data('data-notice')).toEqual([
    { text: 'locker.txt could not be read. It is down. Attach it again.' },
  ])

  embedModel.onBatch = undefined
  const answer = await api.ask({ message })
  expect([answer.text, answer.data('data-notice')]).toEqual(['Locker 4711', []])
  const { length } = embedModel.batches
  await api.ask({ message })
  expect(embedModel.batches).toHaveLength(length)
})

it('reads a file that another server took in and never finished', async () => {
  const stuck = new WordEmbedding()
  const end = latch()
  stuck.onBatch = () => end.opened
  const first = (await startSearching(stuck)).ask({ message })
  await expect.poll(() => stuck.batches).toHaveLength(1)

  const other = await startSearching(new WordEmbedding())
  expect((await other.ask({ message })).text).toBe('Locker 4711')
  end.open()
  await first
})

it('makes a second request with the same file wait until it has been read', async () => {
  const embedModel = new WordEmbedding()
  const api = await startSearching(embedModel)
  const answers = await Promise.all([api.ask({ message }), api.ask({ message })])
  expect(answers.map(({ text }) => text)).toEqual(['Locker 4711', 'Locker 4711'])
  expect(embedModel.texts).toHaveLength(1)
})
