import type { Schemas } from '@qdrant/js-client-rest'
import type { Condition } from '../condition.ts'
import { numberKey, presentTag, valueTag, wordTag } from '../filter-payload.ts'

// Qdrant Cloud filters only on indexed fields. `tags` has one keyword index, and each key of
// `numbers` gets a float index when a range first asks for it.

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
