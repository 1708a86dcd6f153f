import { z } from 'zod'
import { FlowhostError } from '../../core/error.ts'
import { isRecord } from '../../core/json.ts'
import { describeIssues } from '../../core/zod-issues.ts'
import { plainWordsOf } from '../analysis/words.ts'
import type { Metadata } from '../../documents/index.ts'
import { FilterOperator, type MetadataFilters } from '../querying/retriever.ts'

export type Scalar = string | number | boolean
export type Comparison = 'gt' | 'gte' | 'lt' | 'lte'

/** A metadata filter, reduced to the few tests that a store must know. */
export type Condition =
  | { type: 'all' | 'any'; conditions: Condition[] }
  | { type: 'not'; condition: Condition }
  | { type: 'present'; key: string }
  | { type: 'oneOf'; key: string; values: Scalar[] }
  | { type: 'word'; key: string; word: string }
  | { type: 'range'; key: string; comparison: Comparison; bound: number }

const scalar = z.union([z.string(), z.number(), z.boolean()])
const filterSchema = z.object({
  key: z.string().min(1),
  value: z.union([scalar, z.array(scalar)]).nullish(),
  operator: z.enum(FilterOperator).default('=='),
})
const filtersSchema = z.object({
  filters: z.array(filterSchema),
  condition: z.enum(['and', 'or']).default('and'),
})

const comparisons = { '>': 'gt', '>=': 'gte', '<': 'lt', '<=': 'lte' } as const

/** Refuses a malformed filter, since ignoring one would show what it was meant to hide. */
export function toCondition(filters: MetadataFilters | undefined): Condition | undefined {
  if (filters === undefined || filters === null) return undefined
  const parsed = filtersSchema.safeParse(filters)
  if (!parsed.success) {
    const problems = describeIssues(parsed.error)
    throw invalid(`Filters look like { filters: [{ key, value, operator }] }. ${problems}`)
  }
  const conditions = parsed.data.filters.map(conditionOf)
  if (conditions.length === 0) return undefined
  return { type: parsed.data.condition === 'or' ? 'any' : 'all', conditions }
}

function conditionOf({ key, value, operator }: z.infer<typeof filterSchema>): Condition {
  if (operator === 'is_empty') return { type: 'not', condition: { type: 'present', key } }
  if (value === undefined || value === null) throw invalid(`The filter on "${key}" needs a value.`)
  const values = [value].flat()
  switch (operator) {
    case '==':
    case 'in':
    case 'any':
    case 'contains':
      return { type: 'oneOf', key, values }
    case '!=':
    case 'nin':
      return { type: 'not', condition: { type: 'oneOf', key, values } }
    case 'all':
      return allOf(
        key,
        values.map((each) => ({ type: 'oneOf', key, values: [each] })),
      )
    case 'text_match':
      return allOf(
        key,
        plainWordsOf(values.join(' ')).map((word) => ({ type: 'word', key, word })),
      )
    default: {
      const bound = Array.isArray(value) ? undefined : magnitudeOf(value)
      if (bound === undefined) {
        throw invalid(`"${operator}" on "${key}" needs a number, or a date such as 2025-01-31.`)
      }
      return { type: 'range', key, comparison: comparisons[operator], bound }
    }
  }
}

function allOf(key: string, conditions: Condition[]): Condition {
  return conditions.length > 0 ? { type: 'all', conditions } : { type: 'present', key }
}

function invalid(message: string): FlowhostError {
  return new FlowhostError('invalid_filter', message)
}

/** What filters see of metadata: the values under each key, nested keys joined with dots. */
export type Fields = Map<string, Scalar[]>

export function fieldsOf(metadata: Metadata = {}): Fields {
  const fields: Fields = new Map()
  const visit = (key: string, value: unknown): void => {
    if (Array.isArray(value)) for (const item of value) visit(key, item)
    else if (isRecord(value)) for (const name in value) visit(`${key}.${name}`, value[name])
    else if (isScalar(value) && !fields.get(key)?.push(value)) fields.set(key, [value])
  }
  for (const [key, value] of Object.entries(metadata)) visit(key, value)
  if (typeof metadata.file_path === 'string') fields.set(placesKey, placesOf(metadata.file_path))
  return fields
}

/** A field made from `file_path`, by which access rules filter: the file, and each folder above. */
export const placesKey = '$places'

function placesOf(path: string): string[] {
  const names = foldPath(path).split('/')
  return names.map((_, depth) => names.slice(0, depth + 1).join('/'))
}

/** One spelling for all that some file system takes for the same path. */
export function foldPath(path: string): string {
  // Upper case last, since a lower-case sigma depends on what follows it.
  return path.replaceAll('\\', '/').normalize('NFD').toLowerCase().toUpperCase().normalize('NFC')
}

/** Everything that a hit must pass. */
export function conditionOfQuery({
  condition,
  access,
}: {
  condition?: Condition
  access?: Condition
}): Condition | undefined {
  return condition && access
    ? { type: 'all', conditions: [condition, access] }
    : (condition ?? access)
}

function isScalar(value: unknown): value is Scalar {
  return typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean'
}

/** What a range compares: a number, also one written as text, or an ISO date's milliseconds. */
export function magnitudeOf(value: Scalar): number | undefined {
  if (typeof value !== 'string') return typeof value === 'number' ? value : undefined
  if (/^-?\d{1,18}(\.\d+)?$/.test(value)) return Number(value)
  const date = /^\d{4}-\d\d-\d\d([T ][\d:.]+)?(Z|[+-]\d\d:?\d\d)?$/.exec(value)
  if (!date) return undefined
  // Without a zone it would be local time, which differs between instances.
  const time = Date.parse(date[1] && !date[2] ? `${value}Z` : value)
  return Number.isNaN(time) ? undefined : time
}

/** Whether a chunk with this metadata passes, for a store that filters in JavaScript. */
export function matchesMetadata(condition: Condition, metadata: Metadata | undefined): boolean {
  return matches(condition, fieldsOf(metadata))
}

export function matches(condition: Condition, fields: Fields): boolean {
  switch (condition.type) {
    case 'all':
      return condition.conditions.every((each) => matches(each, fields))
    case 'any':
      return condition.conditions.some((each) => matches(each, fields))
    case 'not':
      return !matches(condition.condition, fields)
  }
  const values = fields.get(condition.key) ?? []
  switch (condition.type) {
    case 'present':
      return values.some((value) => value !== '')
    case 'oneOf':
      return values.some((value) => condition.values.includes(value))
    case 'word':
      return values.some((value) => plainWordsOf(String(value)).includes(condition.word))
    case 'range':
      return values.some((value) => isWithin(magnitudeOf(value) ?? NaN, condition))
  }
}

function isWithin(value: number, { comparison, bound }: Condition & { type: 'range' }): boolean {
  if (value === bound) return comparison === 'gte' || comparison === 'lte'
  return comparison === 'gt' || comparison === 'gte' ? value > bound : value < bound
}
