import { z } from 'zod'
import { FlowhostError } from '../../core/error.ts'

const scalar = z.union([z.string(), z.number(), z.boolean()])

const filter = z.strictObject({
  column: z.string(),
  operator: z.enum([
    '=',
    '!=',
    '<',
    '<=',
    '>',
    '>=',
    'in',
    'not_in',
    'contains',
    'empty',
    'not_empty',
  ]),
  value: z
    .union([scalar, z.array(scalar)])
    .optional()
    .describe(
      'A number, text (case is ignored), a date as YYYY-MM-DD, YYYY-MM or YYYY, or a list for "in".',
    ),
})

const aggregate = z.strictObject({
  function: z.enum(['count', 'count_distinct', 'sum', 'average', 'median', 'min', 'max']),
  column: z.string().optional().describe('Leave out to count rows.'),
})

/** Strict, because a misspelt key would otherwise give a confident answer to another question. */
export const tableQuery = z.strictObject({
  file: z.string().optional().describe('Leave out to list the tables and their columns.'),
  sheet: z.string().optional().describe('Needed if the file holds several tables.'),
  filters: z.array(filter).optional(),
  match: z.enum(['all', 'any']).optional().describe('How filters combine. Default: all.'),
  groupBy: z.array(z.string()).optional(),
  datePeriod: z.enum(['year', 'month', 'day']).optional().describe('How dates are grouped.'),
  aggregates: z.array(aggregate).optional().describe('Leave out to get the rows themselves.'),
  select: z.array(z.string()).optional().describe('The columns to show of each row.'),
  sort: z
    .array(z.strictObject({ column: z.string(), descending: z.boolean().optional() }))
    .optional()
    .describe('By a column, or by a result such as "count" or "sum(price)".'),
  limit: z.number().int().min(1).max(200).optional().describe('Default: 20 rows or 100 groups.'),
  offset: z.number().int().min(0).optional(),
  decimalSeparator: z.enum(['.', ',']).optional().describe('Only when asked for. Ask the user.'),
  dateOrder: z
    .enum(['day-first', 'month-first'])
    .optional()
    .describe('Only when asked for. Ask the user.'),
})

export type TableQuery = z.infer<typeof tableQuery>
export type Filter = z.infer<typeof filter>
export type Aggregate = z.infer<typeof aggregate>

export function invalidQuery(message: string): FlowhostError {
  return new FlowhostError('invalid_table_query', message)
}

/** Finds what is called `name`, exactly or else in any case, or says what there is. */
export function findNamed<Item extends { name?: string }>(
  items: Item[],
  name: string,
  kind: string,
): Item {
  const exact = items.find((item) => item.name === name)
  const [similar, another] = items.filter((item) => folded(item.name ?? '') === folded(name))
  const found = exact ?? (another ? undefined : similar)
  if (found) return found
  throw invalidQuery(`There is no ${kind} "${name}". Choose from: ${namesOf(items)}.`)
}

export function namesOf(items: { name?: string }[]): string {
  return items
    .slice(0, 100)
    .map(({ name = '' }) => JSON.stringify(name))
    .join(', ')
}

/** For comparing in any case. */
export function folded(value: string | number | boolean): string {
  return String(value).normalize().trim().toLowerCase()
}
