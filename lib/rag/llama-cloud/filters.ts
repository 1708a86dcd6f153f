import { FlowhostError } from '../../core/error.ts'
import type { FilterOperator, MetadataFilter, MetadataFilters } from '../querying/retriever.ts'

type Operator = 'eq' | 'ne' | 'gt' | 'gte' | 'lt' | 'lte' | 'in' | 'nin'
type Scalar = string | number | boolean
type Condition<Value> = { operator: Operator; value: Value | Value[] }
type CustomFilters = Record<string, Condition<Scalar> | Condition<number>[]>

const operators: Partial<Record<FilterOperator, Operator>> = {
  '==': 'eq',
  '!=': 'ne',
  '>': 'gt',
  '>=': 'gte',
  '<': 'lt',
  '<=': 'lte',
  in: 'in',
  nin: 'nin',
}

/** A filter that LlamaCloud cannot express is refused: leaving it out would widen the search. */
export function toCustomFilters({ filters, condition }: MetadataFilters): CustomFilters {
  if (condition === 'or' && filters.length > 1) throw unsupported('filters joined with "or"')
  const keys = new Set(filters.map(({ key }) => key))
  return Object.fromEntries(
    [...keys].map((key) => {
      const conditions = filters.filter((filter) => filter.key === key).map(toCondition)
      const [only] = conditions
      if (only && conditions.length === 1) return [key, only]
      if (conditions.every(isNumeric)) return [key, conditions]
      throw unsupported(`several filters on "${key}" unless all compare numbers`)
    }),
  )
}

function toCondition({ key, operator = '==', value }: MetadataFilter): Condition<Scalar> {
  const remote = operators[operator]
  if (!remote) throw unsupported(`the operator "${operator}"`)
  if (value === undefined) throw unsupported(`a filter on "${key}" with no value`)
  return { operator: remote, value: typeof value === 'object' ? [...value] : value }
}

function isNumeric(condition: Condition<Scalar>): condition is Condition<number> {
  return [condition.value].flat().every((value) => typeof value === 'number')
}

function unsupported(what: string): FlowhostError {
  return new FlowhostError('invalid_filter', `LlamaCloud does not support ${what}.`)
}
