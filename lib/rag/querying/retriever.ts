import { FlowhostError } from '../../core/error.ts'
import { extractText, type MessageContent } from '../../llm/index.ts'
import type { NodeWithScore } from '../../documents/index.ts'

/** A question, alone or in LlamaIndex's `{ query }` wrapper. */
export type Query = string | { query: MessageContent }

/** Finds the passages that bear on a question, best first. */
export interface Retriever {
  retrieve(query: Query): Promise<NodeWithScore[]>
}

export const FilterOperator = {
  EQ: '==',
  NE: '!=',
  GT: '>',
  GTE: '>=',
  LT: '<',
  LTE: '<=',
  IN: 'in',
  NIN: 'nin',
  ANY: 'any',
  ALL: 'all',
  CONTAINS: 'contains',
  TEXT_MATCH: 'text_match',
  IS_EMPTY: 'is_empty',
} as const
export type FilterOperator = (typeof FilterOperator)[keyof typeof FilterOperator]

export const FilterCondition = { AND: 'and', OR: 'or' } as const
export type FilterCondition = (typeof FilterCondition)[keyof typeof FilterCondition]

export interface MetadataFilter {
  key: string
  value?: string | number | boolean | readonly (string | number)[]
  /** Default: `==`. */
  operator?: FilterOperator
}

export interface MetadataFilters {
  filters: readonly MetadataFilter[]
  /** Default: `and`. */
  condition?: FilterCondition
}

export interface RetrieverOptions {
  /** The most passages to return. */
  similarityTopK?: number
  /** Default: `hybrid` with an embedding model, otherwise `keyword`. */
  mode?: 'hybrid' | 'dense' | 'keyword'
  filters?: MetadataFilters
}

/** The words of a query, without any images. */
export function queryText(query: Query): string {
  const content = typeof query === 'string' ? query : query?.query
  if (typeof content !== 'string' && !Array.isArray(content)) {
    throw new FlowhostError('invalid_query', 'A query is a string, or { query: "..." }.')
  }
  return extractText(content)
}
