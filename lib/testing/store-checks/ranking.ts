import assert from 'node:assert/strict'
import { Document } from '../../documents/index.ts'
import { VectorStoreIndex } from '../../rag/indexing/index.ts'
import { EmbeddedVectorStore, type VectorStore } from '../../rag/stores/index.ts'
import { type Checks, embedModel, find, modes } from './check.ts'

const words = 'car doctor river stone music garden winter bread engine harbour letter'.split(' ')

function indexed(vectorStore: VectorStore, count: number): Promise<VectorStoreIndex> {
  const documents = Array.from({ length: count }, (_, number) => {
    const picks = words.filter((_, place) => ((number + 1) * 37) & (1 << place))
    const text = `${picks.join(' ')} ${'filler '.repeat(number % 23)}part${number}`
    return new Document({ id_: `d${number}`, text })
  })
  return VectorStoreIndex.fromDocuments(documents, { vectorStore, embedModel })
}

export const rankingChecks: Checks = {
  async 'scores as the embedded store does, in every mode'(connect) {
    // Few enough for all to be candidates, since stores may cut a tie in different places.
    const indexes = [await indexed(connect(), 90), await indexed(new EmbeddedVectorStore(), 90)]
    for (const mode of modes) {
      for (const query of ['stone bread engines', 'part7 winter', 'physician', '?!']) {
        const [actual = [], expected = []] = await Promise.all(
          indexes.map((index) => index.asRetriever({ mode, similarityTopK: 90 }).retrieve(query)),
        )
        const wanted = new Map(expected.map(({ node, score }) => [node.id_, score]))
        assert.deepEqual(actual.map(({ node }) => node.id_).sort(), [...wanted.keys()].sort())
        for (const { node, score } of actual) {
          const message = `"${query}" in ${mode} mode scores ${score}, not ${wanted.get(node.id_)}.`
          assert.ok(Math.abs(score - wanted.get(node.id_)!) < 0.005, message)
        }
        const scores = actual.map(({ score }) => score)
        assert.deepEqual(
          scores,
          scores.toSorted((a, b) => b - a),
        )
      }
    }
  },

  async 'finds by meaning what shares no word, and puts a lone exact match first'(connect) {
    const index = await indexed(connect(), 300)
    assert.deepEqual(await find(index, 'automobile', { mode: 'keyword' }), [])
    const hits = await index.asRetriever().retrieve('automobile')
    assert.match(hits[0]?.node.text ?? '', /car/)
    assert.deepEqual(await find(index, 'automobile part275', { similarityTopK: 1 }), ['d275'])
  },
}
