import { FlowhostError } from '../../../core/error.ts'
import { digest, filterPayload } from '../filter-payload.ts'
import type { ChunkMark, IndexedChunk, Manifest, SparseVector } from '../vector-store.ts'

/** Milvus's limits for one field of one row. */
const mostBytes = 65_535
const mostElements = 4096

/** At most about 20 MB, where Milvus takes 64. */
export const rowsPerWrite = 128

export interface Row {
  /** These four are digests, so that a filter never holds a user's text. */
  id: string
  source: string
  revision: string
  scope: string
  position: number
  is_end: boolean
  /** JSON of a `StoredMark`. */
  mark: string
  /** JSON. */
  node: string
  tags: string[]
  /** The least and the greatest value under each metadata key. */
  numbers: Record<string, number>
  /** The indices of `keywords`, by which chunks can be counted. */
  terms: number[]
  keywords: Record<number, number>
  embedding?: number[]
}

export type StoredMark = ChunkMark & { partition: string }

export function fieldsFor({ embedding }: Manifest): object[] {
  const key = { data_type: 'VarChar', max_length: 32 }
  const json = { data_type: 'VarChar', max_length: mostBytes }
  const list = { data_type: 'Array', max_capacity: mostElements }
  return [
    { name: 'id', ...key, is_primary_key: true },
    { name: 'source', ...key },
    { name: 'revision', ...key },
    { name: 'scope', ...key },
    { name: 'position', data_type: 'Int64' },
    { name: 'is_end', data_type: 'Bool' },
    { name: 'mark', ...json },
    { name: 'node', ...json },
    { name: 'tags', ...list, element_type: 'VarChar', max_length: 32 },
    { name: 'numbers', data_type: 'JSON' },
    { name: 'terms', ...list, element_type: 'Int64' },
    { name: 'keywords', data_type: 'SparseFloatVector' },
    ...(embedding
      ? [{ name: 'embedding', data_type: 'FloatVector', dim: embedding.dimensions }]
      : []),
  ]
}

export function indexesFor({ embedding }: Manifest): object[] {
  const dense = { field_name: 'embedding', index_type: 'AUTOINDEX', metric_type: 'COSINE' }
  return [
    { field_name: 'keywords', index_type: 'SPARSE_INVERTED_INDEX', metric_type: 'IP' },
    ...(embedding ? [dense] : []),
  ]
}

export function toRow({ node, keywords, embedding, ...mark }: IndexedChunk): Row {
  const { tags, numbers } = filterPayload(node.metadata)
  const row: Row = {
    id: digest(node.id_),
    source: digest(mark.source),
    revision: digest(mark.revision),
    scope: digest(mark.partition),
    position: mark.position,
    is_end: mark.position === 0 || mark.isLast,
    mark: JSON.stringify(mark satisfies StoredMark),
    node: JSON.stringify(node),
    tags,
    numbers: extremesOf(numbers),
    terms: Array.from(keywords.indices.subarray(0, mostElements)),
    // Milvus refuses an empty vector. No query has the term 0.
    keywords: keywords.indices.length > 0 ? toSparse(keywords) : { 0: 1 },
    ...(embedding && { embedding: Array.from(embedding) }),
  }
  const texts = [row.node, row.mark, JSON.stringify(row.numbers)]
  if (tags.length > mostElements || texts.some((text) => Buffer.byteLength(text) > mostBytes)) {
    throw new FlowhostError(
      'chunk_too_large',
      `A chunk of ${mark.source} is over Milvus's limits: 64 KB with its metadata, and ${mostElements} metadata keys, values and words. Shorten its metadata, or lower chunkSize.`,
    )
  }
  return row
}

function extremesOf(numbers: Record<string, number[]>): Row['numbers'] {
  return Object.fromEntries(
    Object.entries(numbers).flatMap(([key, values]) => [
      [`${key}_min`, values.reduce((a, b) => Math.min(a, b))],
      [`${key}_max`, values.reduce((a, b) => Math.max(a, b))],
    ]),
  )
}

export function toSparse({ indices, values }: SparseVector): Record<number, number> {
  // Milvus reserves the largest index.
  const entries = Array.from(indices, (term, at) => [Math.min(term, 2 ** 32 - 2), values[at]])
  return Object.fromEntries(entries)
}
