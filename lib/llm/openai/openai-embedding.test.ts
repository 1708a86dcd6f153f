import { expect, onTestFinished, test } from 'vitest'
import { type ScriptedModelOptions, startScriptedModel } from '../../../test/scripted-model.ts'
import { OpenAIEmbedding } from './openai-embedding.ts'

async function embedder(embed: ScriptedModelOptions['embed'], embedBatchSize?: number) {
  const server = await startScriptedModel([], { embed })
  onTestFinished(server.close)
  return { ...server, model: new OpenAIEmbedding({ baseURL: server.url, embedBatchSize }) }
}

test('asks for floats, in batches, and keeps the order', async () => {
  const { model, embeddingRequests } = await embedder((texts) => texts.map((n) => [+n, 0.5]), 2)
  const vectors = await model.getTextEmbeddingsBatch(['1', '2', '3'])
  expect(vectors).toEqual([1, 2, 3].map((n) => [n, 0.5]))
  expect(embeddingRequests.map((each) => each.encoding_format)).toEqual(['float', 'float'])
})

test('reads base64 and shuffled results', async () => {
  const embedding = Buffer.from(new Float32Array([2, 0.5]).buffer).toString('base64')
  const data = [
    { index: 1, embedding },
    { index: 0, embedding: [1, 0.5] },
  ]
  const { model } = await embedder(() => ({ body: { data } }))
  expect(await model.getTextEmbeddingsBatch(['a', 'b'])).toEqual([1, 2].map((n) => [n, 0.5]))
})

test.each([
  [[1, 2, 3], /length 3 instead of 2/],
  [[1, NaN], /finite/],
  [[0, 0], /all zero/],
  [[], /all zero/],
])('rejects the vector %j after a good one', async (vector, message) => {
  const { model } = await embedder((_, index) => [index === 0 ? [1, 2] : vector])
  await model.getTextEmbedding('good')
  await expect(model.getQueryEmbedding('bad')).rejects.toThrow(message)
})

test('rejects too few vectors', async () => {
  const { model } = await embedder(() => [[1]])
  await expect(model.getTextEmbeddingsBatch(['a', 'b'])).rejects.toThrow('1 vectors for 2 texts')
})

test('retries a 503, and names EMBEDDING_MODEL on a 404', async () => {
  const replies = [{ status: 503 }, [[1]], { status: 404, error: 'The model does not exist' }]
  const { model } = await embedder((_, index) => replies[index]!)
  expect(await model.getTextEmbedding('a')).toEqual([1])
  await expect(model.getTextEmbedding('a')).rejects.toThrow('Check EMBEDDING_MODEL')
})
