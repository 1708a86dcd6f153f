import type { Condition } from '../condition.ts'
import { digest, numberKey, presentTag, valueTag, wordTag } from '../filter-payload.ts'

// Expressions are built from digests and numbers alone, so no text can change their meaning.

const never = 'position < 0'

/** Some value is above a bound if the greatest is, and below it if the least is. */
const ranges = {
  gt: ['max', '>'],
  gte: ['max', '>='],
  lt: ['min', '<'],
  lte: ['min', '<='],
} as const

export function toExpression(condition: Condition): string {
  switch (condition.type) {
    case 'all':
      return `(${condition.conditions.map(toExpression).join(' and ')})`
    case 'any':
      return `(${condition.conditions.map(toExpression).join(' or ')})`
    case 'not':
      return `(not (${toExpression(condition.condition)}))`
    case 'present':
      return hasTag([presentTag(condition.key)])
    case 'oneOf':
      return hasTag(condition.values.map((value) => valueTag(condition.key, value)))
    case 'word':
      return hasTag([wordTag(condition.key, condition.word)])
    case 'range': {
      const [extreme, operator] = ranges[condition.comparison]
      // Written out, a large bound would be read as an integer that overflows.
      const bound = condition.bound.toExponential()
      return `numbers["${numberKey(condition.key)}_${extreme}"] ${operator} ${bound}`
    }
  }
}

function hasTag(tags: string[]): string {
  return tags.length > 0 ? `array_contains_any(tags, ${JSON.stringify(tags)})` : never
}

export function oneOf(field: 'source' | 'revision' | 'scope', values: readonly string[]): string {
  const digests = values.map((value) => digest(value))
  return values.length > 0 ? `${field} in ${JSON.stringify(digests)}` : never
}

/** Takes the ids of rows, which are digests already. */
export function withIds(ids: readonly string[]): string {
  return `id in ${JSON.stringify(ids)}`
}
