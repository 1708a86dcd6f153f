import { equal } from 'node:assert/strict'
import { Document, VectorStoreIndex } from '../../dist/lib/index.js'
import { dimensions, passage, random, randomEmbedding, sentence } from '../corpus.ts'
import { alternate, type Figure, ratio, timed } from '../figures.ts'
import { scratchFolder } from '../scratch.ts'

const chunks = 100_000
const batch = 5000

function bareScan(vectors: Float32Array, query: Float32Array, scores: Float32Array): void {
  const width = query.length
  for (let row = 0, at = 0; row < scores.length; row++) {
    let sum = 0
    for (let column = 0; column < width; column++) sum += vectors[at++]! * query[column]!
    scores[row] = sum
  }
}

export async function* search(): AsyncGenerator<Figure> {
  const index = new VectorStoreIndex({ persistDir: scratchFolder(), embedModel: randomEmbedding })
  for (let stored = 0; stored < chunks; stored += batch) {
    await index.insert(Array.from({ length: batch }, () => new Document({ text: passage(8) })))
  }
  const retriever = index.asRetriever({ mode: 'hybrid', similarityTopK: 10 })
  const vectors = new Float32Array(chunks * dimensions).map(random)
  const query = new Float32Array(dimensions).map(random)
  const scores = new Float32Array(chunks)

  const { hybrid, scan } = await alternate(41, {
    hybrid: () => timed(async () => equal((await retriever.retrieve(sentence(8))).length, 10)),
    scan: () => timed(() => bareScan(vectors, query, scores)),
  })
  yield ratio('Hybrid query on 100,000 chunks', [hybrid, scan], { of: 'bare scan', atMost: 1.5 })
}
