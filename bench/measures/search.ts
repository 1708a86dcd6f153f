import { equal } from 'node:assert/strict'
import { EmbeddedVectorStore, VectorStoreIndex } from '../../dist/lib/index.js'
import { passageVector, queryVector } from '../../lib/rag/analysis/bm25.ts'
import { analysisVersion } from '../../lib/rag/indexing/revisions/manifest.ts'
import { candidateCount, fuse } from '../../lib/rag/stores/fusion.ts'
import type { SparseVector } from '../../lib/rag/stores/vector-store.ts'
import { dimensions, passage, random, randomEmbedding, sentence } from '../corpus.ts'
import { alternate, type Figure, ratio, show, timed } from '../figures.ts'
import { scratchFolder } from '../scratch.ts'

const chunks = 100_000
/** Analysing text would take most of the time, so each passage is stored with several vectors. */
const copies = 20
const queries = 41
const topK = 10

interface Passage {
  text: string
  keywords: SparseVector
}

function vectorOf(valueAt: (column: number) => number): Float32Array {
  const vector = new Float32Array(dimensions)
  let squares = 0
  for (let column = 0; column < dimensions; column++)
    squares += (vector[column] = valueAt(column)) ** 2
  for (let column = 0; column < dimensions; column++) vector[column]! /= Math.sqrt(squares)
  return vector
}

const randomVector = (): Float32Array => vectorOf(() => random() - 0.5)

/** As a model's are: all lean one way, a few numbers are large, and texts of one topic lie close. */
function clusteredVectors(): () => Float32Array {
  const common = vectorOf((column) => (random() - 0.5) * (column % 100 ? 1 : 20))
  const topics = Array.from({ length: 100 }, randomVector)
  return () => {
    const topic = topics[Math.floor(random() * topics.length)]!
    return vectorOf((column) => common[column]! + 0.5 * topic[column]! + (random() - 0.5) / 20)
  }
}

function bareScan(vectors: Float32Array, query: Float32Array, scores: Float32Array): void {
  const width = query.length
  for (let row = 0, at = 0; row < scores.length; row++) {
    let sum = 0
    for (let column = 0; column < width; column++) sum += vectors[at++]! * query[column]!
    scores[row] = sum
  }
}

function bestRows(scores: Float32Array, count: number): number[] {
  const lowest = Math.max(scores.toSorted().at(-count)!, Number.MIN_VALUE)
  const rows: number[] = []
  scores.forEach((score, row) => score >= lowest && rows.push(row))
  return rows.sort((a, b) => scores[b]! - scores[a]!).slice(0, count)
}

/** BM25 for every chunk, without the store's help. */
function keywordScores(passages: Passage[], text: string): Float32Array {
  const query = queryVector(text)
  const uses = new Map(Array.from(query.indices, (term) => [term, new Map<number, number>()]))
  passages.forEach(({ keywords: { indices, values } }, row) => {
    for (let at = 0; at < indices.length; at++) uses.get(indices[at]!)?.set(row, values[at]!)
  })
  const scores = new Float32Array(chunks)
  for (const [index, weights] of [...uses.values()].entries()) {
    const count = weights.size * copies
    const factor = query.values[index]! * Math.log(1 + (chunks - count + 0.5) / (count + 0.5))
    weights.forEach((weight, row) => (scores[row]! += factor * weight))
  }
  for (let copy = 1; copy < copies; copy++)
    scores.copyWithin(copy * passages.length, 0, passages.length)
  return scores
}

function exactResult(bm25: Float32Array, cosines: Float32Array): string[] {
  const rows = [...new Set([bm25, cosines].flatMap((all) => bestRows(all, candidateCount(topK))))]
  const among = (all: Float32Array): number[] => rows.map((row) => all[row]!)
  const fused = Float32Array.from(fuse(among(bm25), among(cosines)))
  return bestRows(fused, topK).map((index) => String(rows[index]))
}

async function storeOf(passages: Passage[], vectors: Float32Array): Promise<EmbeddedVectorStore> {
  const store = new EmbeddedVectorStore({ persistDir: scratchFolder() })
  await store.create({ analysis: analysisVersion, embedding: { model: 'random', dimensions } })
  await store.add(
    Array.from({ length: chunks }, (_, row) => ({
      ...{ source: 'all', revision: 'all', position: row, isLast: row === chunks - 1 },
      partition: 'shared',
      node: { id_: String(row), text: passages[row % passages.length]!.text },
      keywords: passages[row % passages.length]!.keywords,
      embedding: vectors.subarray(row * dimensions, (row + 1) * dimensions),
    })),
  )
  return store
}

export async function* search(): AsyncGenerator<Figure> {
  const passages = Array.from({ length: chunks / copies }, (): Passage => {
    const text = passage(8)
    return { text, keywords: passageVector(text) }
  })
  const questions = Array.from({ length: queries }, () => sentence(8))
  const bm25 = questions.map((text) => keywordScores(passages, text))
  const vectors = new Float32Array(chunks * dimensions)
  const cosines = new Float32Array(chunks)

  const kinds = { random: randomVector, clustered: clusteredVectors() }
  for (const [kind, nextVector] of Object.entries(kinds)) {
    for (let row = 0; row < chunks; row++) vectors.set(nextVector(), row * dimensions)
    const vectorStore = await storeOf(passages, vectors)
    const embeddings = questions.map(nextVector)
    const getQueryEmbedding = async (text: string): Promise<number[]> => [
      ...embeddings[questions.indexOf(text)]!,
    ]
    const embedModel = { ...randomEmbedding, getQueryEmbedding }
    const index = new VectorStoreIndex({ vectorStore, embedModel })
    const retriever = index.asRetriever({ mode: 'hybrid', similarityTopK: topK })

    const found: string[][] = []
    const exact: string[][] = []
    const { hybrid, scan } = await alternate(queries, {
      hybrid: () =>
        timed(async () => {
          const hits = await retriever.retrieve(questions[found.length]!)
          found.push(hits.map(({ node }) => node.id_))
        }),
      async scan() {
        const ms = await timed(() => bareScan(vectors, embeddings[exact.length]!, cosines))
        exact.push(exactResult(bm25[exact.length]!, cosines))
        return ms
      },
    })
    vectorStore.close()

    equal(exact.flat().length, queries * topK)
    const shared = exact.flatMap((ids, query) => ids.filter((id) => found[query]?.includes(id)))
    const recall = shared.length / (queries * topK)
    const name = `Hybrid query on 100,000 chunks, ${kind} vectors`
    const figure = ratio(name, [hybrid, scan], { of: 'bare scan', atMost: 0.25 })
    yield {
      measure: name,
      result: `${figure.result}; recall@10: ${show(recall)}`,
      target: `${figure.target}; at least 0.99`,
      met: figure.met && recall >= 0.99,
    }
  }
}
