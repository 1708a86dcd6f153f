import type { EmbeddingModel } from '../lib/llm/types.ts'
import { embedWords } from './scripted-reply.ts'

const synonyms: Record<string, string> = { automobile: 'car', physician: 'doctor' }

/** A model whose vectors count words, knowing two synonyms. It records the batches that it gets. */
export class WordEmbedding implements EmbeddingModel {
  readonly batches: string[][] = []
  /** Called with the number of each batch, from 1. It may wait or throw. */
  onBatch?: (number: number) => unknown

  constructor(readonly model = 'words') {}

  get texts(): string[] {
    return this.batches.flat()
  }

  async getTextEmbeddingsBatch(texts: string[]): Promise<number[][]> {
    const number = this.batches.push(texts)
    await this.onBatch?.(number)
    return Promise.all(texts.map((text) => this.getTextEmbedding(text)))
  }

  async getTextEmbedding(text: string): Promise<number[]> {
    return embedWords(text.replace(/automobile|physician/g, (word) => synonyms[word] ?? word))
  }

  getQueryEmbedding(query: string): Promise<number[]> {
    return this.getTextEmbedding(query)
  }
}
