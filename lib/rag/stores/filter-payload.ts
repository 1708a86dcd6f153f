import { createHash } from 'node:crypto'
import { plainWordsOf } from '../analysis/words.ts'
import type { Metadata } from '../../documents/index.ts'
import { fieldsOf, magnitudeOf, placesKey, type Scalar } from './condition.ts'

// A server's indexed field has one type, whereas metadata has any keys and mixed types. So filters
// run on fields that are derived from it. These hold digests, which never need escaping.

export const digest = (...parts: Scalar[]): string =>
  createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 20)

export const presentTag = (key: string): string => digest('present', key)
export const valueTag = (key: string, value: Scalar): string => digest('value', key, value)
export const wordTag = (key: string, word: string): string => digest('word', key, word)
export const numberKey = (key: string): string => `n${digest(key)}`

export interface FilterPayload {
  tags: string[]
  /** What ranges compare, by `numberKey`. */
  numbers: Record<string, number[]>
}

export function filterPayload(metadata: Metadata | undefined): FilterPayload {
  const tags = new Set<string>()
  const numbers: FilterPayload['numbers'] = {}
  for (const [key, values] of fieldsOf(metadata)) {
    for (const value of values) {
      tags.add(valueTag(key, value))
      if (key === placesKey) continue
      if (value !== '') tags.add(presentTag(key))
      for (const word of plainWordsOf(String(value))) tags.add(wordTag(key, word))
      const magnitude = magnitudeOf(value)
      if (magnitude !== undefined) (numbers[numberKey(key)] ??= []).push(magnitude)
    }
  }
  return { tags: [...tags], numbers }
}
