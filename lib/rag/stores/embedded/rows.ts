import type { Sqlite, SqlValue } from '../../../core/sqlite.ts'
import type {
  Chunk,
  ChunkMark,
  IndexedChunk,
  ReadChunksOptions,
  StoredChunk,
} from '../vector-store.ts'

const markColumns = 'source, revision, position, is_last'
const allColumns = `id, ${markColumns}, partition_name, metadata, terms, weights, embedding, node`

type MarkRow = Omit<ChunkMark, 'isLast'> & { is_last: number }
type NodeRow = { node: string; metadata: string }
type ChunkRow = MarkRow & NodeRow & { partition_name: string; embedding?: ArrayBuffer | null }

export const insertRow = `INSERT INTO chunks (${allColumns}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`

export function replaceRows(database: Sqlite, chunks: readonly IndexedChunk[]): void {
  database.transaction(() => {
    for (const chunk of chunks) {
      database.run('DELETE FROM chunks WHERE id = ?', [chunk.node.id_])
      database.run(insertRow, toRow(chunk))
    }
  })
}

export function selectEnds(database: Sqlite, sources?: readonly string[]): ChunkMark[] {
  // Every sync asks for all of them, and the driver is slow to hand over many small rows.
  const json = database.get<{ marks: string }>(
    `SELECT json_group_array(json_array(${markColumns})) AS marks FROM chunks
     WHERE (position = 0 OR is_last) ${sources ? 'AND source IN (SELECT value FROM json_each(?))' : ''}`,
    sources ? [JSON.stringify(sources)] : [],
  )
  const rows: [string, string, number, number][] = JSON.parse(json?.marks ?? '[]')
  return rows.map(([source, revision, position, is_last]) =>
    toMark({ source, revision, position, is_last }),
  )
}

export function selectChunks(
  database: Sqlite,
  {
    revision,
    from,
    to,
    embeddings,
  }: { revision: string; from: number; to: number } & ReadChunksOptions,
): StoredChunk[] {
  const rows = database.all<ChunkRow>(
    `SELECT ${markColumns}, partition_name, metadata, node ${embeddings ? ', embedding' : ''}
     FROM chunks WHERE revision = ? AND position >= ? AND position < ? ORDER BY position`,
    [revision, from, to],
  )
  return rows.map((row) => ({
    ...toMark(row),
    partition: row.partition_name,
    node: toNode(row),
    ...(row.embedding && { embedding: new Float32Array(row.embedding) }),
  }))
}

export function selectNode(database: Sqlite, seq: number): Chunk['node'] | undefined {
  const row = database.get<NodeRow>('SELECT metadata, node FROM chunks WHERE seq = ?', [seq])
  return row && toNode(row)
}

function toRow(chunk: IndexedChunk): SqlValue[] {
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

function toMark({ source, revision, position, is_last }: MarkRow): ChunkMark {
  return { source, revision, position, isLast: is_last === 1 }
}

function toNode(row: NodeRow): Chunk['node'] {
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
