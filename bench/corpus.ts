import type { EmbeddingModel } from '../dist/lib/index.js'

export const dimensions = 384

let seed = 1
/** The same numbers in every run. */
export function random(): number {
  seed = (seed * 48_271) % 2_147_483_647
  return seed / 2_147_483_647
}

const syllables = 'ba de fi go hu ka le mi no pu ra se ti vo zu lan mer tor kin dul'.split(' ')
const vocabulary = Array.from({ length: 30_000 }, (_, rank) =>
  [...(rank + 20).toString(20)].map((digit) => syllables[parseInt(digit, 20)]).join(''),
)

/** Made-up words whose frequencies fall with their rank, as those of a language do. */
export function sentence(words: number): string {
  const pick = (): string | undefined => vocabulary[Math.floor(vocabulary.length ** random()) - 1]
  return `${Array.from({ length: words }, pick).join(' ')}.`
}

export function passage(sentences: number): string {
  return Array.from({ length: sentences }, () => sentence(12)).join(' ')
}

const vector = async (): Promise<number[]> =>
  Array.from({ length: dimensions }, () => random() - 0.5)

/** Costs next to nothing, so that what is measured is our own work. */
export const randomEmbedding: EmbeddingModel = {
  model: 'random',
  getTextEmbedding: vector,
  getQueryEmbedding: vector,
  getTextEmbeddingsBatch: (texts) => Promise.all(texts.map(vector)),
}
