import type { Sqlite, SqlValue } from '../../../core/sqlite.ts'
import type { Chunk, ChunkMark, IndexedChunk } from '../vector-store.ts'

export const markColumns = 'source, revision, position, is_last'
const allColumns = `id, ${markColumns}, partition_name, metadata, terms, weights, embedding, node`

export type MarkRow = Omit<ChunkMark, 'isLast'> & { is_last: number }
export type NodeRow = { node: string; metadata: string }

export const insertRow = `INSERT INTO chunks (${allColumns}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`

export function toRow(chunk: IndexedChunk): SqlValue[] {
  const { metadata = {}, ...node } = chunk.node
  return [
    node.id_,
    chunk.source,
    chunk.revision,
    chunk.position,
    chunk.isLast,
    chunk.partition,
    JSON.stringify(metadata),
    bytesOf(chunk.keywords.indices),
    bytesOf(chunk.keywords.values),
    chunk.embedding && bytesOf(chunk.embedding),
    JSON.stringify(node),
  ]
}

export function toMark({ source, revision, position, is_last }: MarkRow): ChunkMark {
  return { source, revision, position, isLast: is_last === 1 }
}

export function toNode(row: NodeRow): Chunk['node'] {
  return { ...JSON.parse(row.node), metadata: JSON.parse(row.metadata) }
}

/** Every row, as the values that `insertRow` takes. */
export function* allRows(database: Sqlite): Generator<SqlValue[]> {
  const sql = `SELECT seq, ${allColumns} FROM chunks WHERE seq > ? ORDER BY seq LIMIT 256`
  for (let after = 0; ;) {
    const rows = database.all<{ seq: number } & Record<string, SqlValue | ArrayBuffer>>(sql, [
      after,
    ])
    if (rows.length === 0) return
    for (const { seq, ...row } of rows) {
      yield Object.values(row).map((value) =>
        value instanceof ArrayBuffer ? new Uint8Array(value) : value,
      )
      after = seq
    }
  }
}

function bytesOf(array: Uint32Array | Float32Array): Uint8Array {
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength)
}
