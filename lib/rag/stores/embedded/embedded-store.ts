import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import type { Sqlite, SqlValue } from '../../../core/sqlite.ts'
import type {
  Chunk,
  ChunkMark,
  Hit,
  IndexedChunk,
  Manifest,
  StoreQuery,
  VectorStore,
} from '../vector-store.ts'
import { openDatabase } from './database.ts'
import { rank } from './rank.ts'
import {
  allRows,
  insertRow,
  markColumns,
  type MarkRow,
  type NodeRow,
  toMark,
  toNode,
  toRow,
} from './rows.ts'
import { Segments } from './segments.ts'

export interface EmbeddedVectorStoreOptions {
  /** The folder for its file. Without one, the store lives in memory. */
  persistDir?: string
}

/** Rows per transaction, so that neither the event loop nor another process waits for long. */
const batchSize = 256

/** A store that needs no server: chunks in SQLite, searched in memory. Processes may share it. */
export class EmbeddedVectorStore implements VectorStore {
  /** Undefined for a store in memory. */
  readonly file: string | undefined
  #opened: { database: Sqlite; segments: Segments } | undefined

  constructor({ persistDir }: EmbeddedVectorStoreOptions = {}) {
    this.file = persistDir && resolve(/* turbopackIgnore: true */ persistDir, 'vectors.sqlite')
  }

  async manifest(): Promise<Manifest | undefined> {
    if (!this.#opened && !(this.file && existsSync(this.file))) return undefined
    const row = this.#database.get<{ json: string }>('SELECT json FROM manifest')
    return row && JSON.parse(row.json)
  }

  async create(manifest: Manifest): Promise<void> {
    this.#database.run('INSERT OR IGNORE INTO manifest VALUES (1, ?)', [JSON.stringify(manifest)])
  }

  async drop(): Promise<void> {
    await this.#delete('TRUE', [])
    this.#database.run('DELETE FROM manifest')
  }

  async add(chunks: readonly IndexedChunk[]): Promise<void> {
    for (let start = 0; start < chunks.length; start += batchSize) {
      this.#insert(chunks.slice(start, start + batchSize).map(toRow))
      await setImmediate()
    }
  }

  async remove(revisions: readonly string[]): Promise<void> {
    for (const revision of revisions) await this.#delete('revision = ?', [revision])
  }

  async ends(sources?: readonly string[]): Promise<ChunkMark[]> {
    // Every sync asks for all of them, and the driver is slow to hand over many small rows.
    const json = this.#database.get<{ marks: string }>(
      `SELECT json_group_array(json_array(${markColumns})) AS marks FROM chunks
       WHERE (position = 0 OR is_last) ${sources ? 'AND source IN (SELECT value FROM json_each(?))' : ''}`,
      sources ? [JSON.stringify(sources)] : [],
    )
    const rows: [string, string, number, number][] = JSON.parse(json?.marks ?? '[]')
    return rows.map(([source, revision, position, is_last]) =>
      toMark({ source, revision, position, is_last }),
    )
  }

  async read(revision: string, from: number, to: number): Promise<Chunk[]> {
    const rows = this.#database.all<MarkRow & NodeRow & { partition_name: string }>(
      `SELECT ${markColumns}, partition_name, metadata, node FROM chunks
       WHERE revision = ? AND position >= ? AND position < ? ORDER BY position`,
      [revision, from, to],
    )
    return rows.map((row) => ({ ...toMark(row), partition: row.partition_name, node: toNode(row) }))
  }

  async search(query: StoreQuery): Promise<Hit[]> {
    for (let attempt = 1; ; attempt++) {
      const ranked = await rank(await this.#open().segments.current(), query)
      const hits = ranked.flatMap(({ seq, score }) => {
        const sql = 'SELECT metadata, node FROM chunks WHERE seq = ?'
        const row = this.#database.get<NodeRow>(sql, [seq])
        return row ? { node: toNode(row), score } : []
      })
      // A chunk that went during the search has a successor, which another search will find.
      if (hits.length === ranked.length || attempt === 3) return hits
    }
  }

  /** Makes the store in `persistDir` a copy of this one, in one transaction. */
  async persist(persistDir: string): Promise<void> {
    const target = new EmbeddedVectorStore({ persistDir })
    if (target.file === this.file) return
    const copy = target.#database
    try {
      copy.transaction(() => {
        copy.exec('DELETE FROM chunks; DELETE FROM manifest')
        const manifest = this.#database.get<{ json: string }>('SELECT json FROM manifest')
        if (manifest) copy.run('INSERT INTO manifest VALUES (1, ?)', [manifest.json])
        for (const row of allRows(this.#database)) copy.run(insertRow, row)
      })
    } finally {
      target.close()
    }
  }

  /** Releases the file and the memory. A store with a file opens it again when next used. */
  close(): void {
    this.#opened?.database.close()
    this.#opened = undefined
  }

  get #database(): Sqlite {
    return this.#open().database
  }

  #open(): { database: Sqlite; segments: Segments } {
    if (this.#opened) return this.#opened
    const database = openDatabase(this.file ?? ':memory:')
    return (this.#opened = { database, segments: new Segments(database) })
  }

  #insert(rows: readonly SqlValue[][]): void {
    this.#database.transaction(() => {
      for (const row of rows) {
        this.#database.run('DELETE FROM chunks WHERE id = ?', [row[0]])
        this.#database.run(insertRow, row)
      }
    })
  }

  /** Backwards, so that a revision that is cut short keeps the first chunk, by which it is found. */
  async #delete(where: string, values: SqlValue[]): Promise<void> {
    const sql = `DELETE FROM chunks WHERE seq IN (
      SELECT seq FROM chunks WHERE ${where} ORDER BY revision DESC, position DESC LIMIT ${batchSize})`
    let deleted: number
    do {
      deleted = this.#database.run(sql, values)
      await setImmediate()
    } while (deleted >= batchSize)
  }
}
