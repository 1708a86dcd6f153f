import { createHash } from 'node:crypto'
import type { Schemas } from '@qdrant/js-client-rest'
import { plainWordsOf } from '../../analysis/words.ts'
import type { Metadata } from '../../documents/index.ts'
import { type Condition, fieldsOf, magnitudeOf, type Scalar } from '../condition.ts'

// Qdrant Cloud filters only on indexed fields, and an index has one type, whereas metadata has any
// keys and mixed types. So filters run on two derived fields: `tags` under one keyword index, and
// `numbers`, whose keys each get a float index when a range first asks for them.

const digest = (...parts: Scalar[]): string =>
  createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 20)

const presentTag = (key: string): string => digest('present', key)
const valueTag = (key: string, value: Scalar): string => digest('value', key, value)
const wordTag = (key: string, word: string): string => digest('word', key, word)
const numberKey = (key: string): string => `n${digest(key)}`

export interface FilterPayload {
  tags: string[]
  numbers: Record<string, number[]>
}

export function filterPayload(metadata: Metadata | undefined): FilterPayload {
  const tags = new Set<string>()
  const numbers: FilterPayload['numbers'] = {}
  for (const [key, values] of fieldsOf(metadata)) {
    for (const value of values) {
      if (value !== '') tags.add(presentTag(key))
      tags.add(valueTag(key, value))
      for (const word of plainWordsOf(String(value))) tags.add(wordTag(key, word))
      const magnitude = magnitudeOf(value)
      if (magnitude !== undefined) (numbers[numberKey(key)] ??= []).push(magnitude)
    }
  }
  return { tags: [...tags], numbers }
}

export function toFilter(condition: Condition): Schemas['Condition'] {
  switch (condition.type) {
    case 'all':
      return { must: condition.conditions.map(toFilter) }
    case 'any':
      return { should: condition.conditions.map(toFilter) }
    case 'not':
      return { must_not: [toFilter(condition.condition)] }
    case 'present':
      return oneOf('tags', [presentTag(condition.key)])
    case 'oneOf':
      return oneOf(
        'tags',
        condition.values.map((value) => valueTag(condition.key, value)),
      )
    case 'word':
      return oneOf('tags', [wordTag(condition.key, condition.word)])
    case 'range':
      return { key: rangeFields(condition)[0]!, range: { [condition.comparison]: condition.bound } }
  }
}

export function oneOf(key: string, values: readonly string[]): Schemas['FieldCondition'] {
  return { key, match: { any: [...values] } }
}

/** The payload fields that need a float index before `condition` can run. */
export function rangeFields(condition: Condition): string[] {
  if ('conditions' in condition) return condition.conditions.flatMap(rangeFields)
  if (condition.type === 'not') return rangeFields(condition.condition)
  return condition.type === 'range' ? [`numbers.${numberKey(condition.key)}`] : []
}
