import { describe, expect, it } from 'vitest'
import { idsOf, passage } from '../../../test/canned-index.ts'
import { CrossEncoderRerank } from './cross-encoder-rerank.ts'

// Where the default model cannot be downloaded, fixtures/export-cross-encoder.py makes a folder.
const model = process.env.TEST_RERANK_MODEL

describe.skipIf(!process.env.TEST_LOCAL_MODELS)(
  'ms-marco-MiniLM-L6-v2',
  { timeout: 300_000 },
  () => {
    it('gives the scores that its model card publishes', async () => {
      const ranked = await new CrossEncoderRerank({ model }).postprocessNodes(
        [
          passage('museums', 'Berlin is well known for its museums.'),
          passage(
            'people',
            'Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square kilometers.',
          ),
        ],
        'How many people live in Berlin?',
      )
      expect(idsOf(ranked)).toEqual(['people', 'museums'])
      expect(ranked.map(({ score }) => Math.log(score / (1 - score)))).toEqual([
        expect.closeTo(8.607, 2),
        expect.closeTo(-4.32, 2),
      ])
    })

    it('finds the answer among many passages, some longer than it can read', async () => {
      const nodes = Array.from({ length: 24 }, (_, n) =>
        passage(`p${n}`, 'The item is green. '.repeat(1 + (n % 4) ** 5)),
      )
      nodes.splice(13, 0, passage('answer', 'Purchases can be sent back within 30 days.'))
      const ranked = await new CrossEncoderRerank({ model, topN: 1 }).postprocessNodes(
        nodes,
        'How long do I have to return a purchase?',
      )
      expect(idsOf(ranked)).toEqual(['answer'])
    })

    it('names a model that it cannot load', async () => {
      const reranker = new CrossEncoderRerank({ model: './no-such-folder' })
      await expect(reranker.postprocessNodes([passage('a', 'A')], 'Why?')).rejects.toMatchObject({
        code: 'local_model_unavailable',
        message: expect.stringContaining('no-such-folder'),
      })
    })
  },
)
