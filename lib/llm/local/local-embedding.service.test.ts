import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { LocalEmbedding } from './local-embedding.ts'
import { modelCacheFolder } from './model-source.ts'

const name = 'Xenova/all-MiniLM-L6-v2'
const similarity = (a: number[], b: number[]): number =>
  a.reduce((sum, value, index) => sum + value * b[index]!, 0)

describe.skipIf(!process.env.TEST_LOCAL_MODELS)('a local model', { timeout: 300_000 }, () => {
  const model = new LocalEmbedding(name)

  test('puts a question nearer to its answer than to other text', async () => {
    const query = await model.getQueryEmbedding('What is a baby llama called?')
    const [answer, other] = await model.getTextEmbeddingsBatch([
      'Young camelids are known as crias.',
      'Interest rates rose in March.',
    ])
    expect(query).toHaveLength(384)
    expect(similarity(query, answer!)).toBeGreaterThan(similarity(query, other!) + 0.1)
  })

  test('gives each text of a mixed batch the vector that it has alone', async () => {
    const texts = ['long '.repeat(2000), '', 'tea', 'cake and tea '.repeat(20)]
    const batch = await model.getTextEmbeddingsBatch(texts)
    for (const [index, text] of texts.entries()) {
      expect(similarity(batch[index]!, await model.getTextEmbedding(text))).toBeCloseTo(1, 4)
    }
  })

  test('loads from a folder, such as the one that a download leaves', async () => {
    const downloaded = await model.getTextEmbedding('tea')
    const fromFolder = new LocalEmbedding(join(modelCacheFolder(), name))
    expect(similarity(downloaded, await fromFolder.getTextEmbedding('tea'))).toBeCloseTo(1, 4)
  })

  test('names a folder that does not exist', async () => {
    await expect(new LocalEmbedding('./no-such-model').getTextEmbedding('tea')).rejects.toThrow(
      /no-such-model.*no such folder/,
    )
  })
})
