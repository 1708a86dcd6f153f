import { statSync } from 'node:fs'
import { resolve } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { isFlowhostError } from '../../../core/error.ts'
import type { Sqlite, SqlValue } from '../../../core/sqlite.ts'
import { batchesOf } from '../batches.ts'
import type {
  ChunkMark,
  Hit,
  IndexedChunk,
  Manifest,
  ReadChunksOptions,
  StoredChunk,
  StoreQuery,
  VectorStore,
} from '../vector-store.ts'
import { damageBehind, DamageCheck, moveAside } from './damage.ts'
import { openDatabase } from './database.ts'
import { rank } from './rank.ts'
import { allRows, insertRow, replaceRows, selectChunks, selectEnds, selectNode } from './rows.ts'
import { Segments } from './segments.ts'

export interface EmbeddedVectorStoreOptions {
  /** The folder for its file. Without one, the store lives in memory. */
  persistDir?: string
}

interface Opened {
  database: Sqlite
  segments: Segments
  inode: number | undefined
}

/** Rows per transaction, so that neither the event loop nor another process waits for long. */
const batchSize = 256

/** A store that needs no server: chunks in SQLite, searched in memory. Processes may share it. */
export class EmbeddedVectorStore implements VectorStore {
  /** Undefined for a store in memory. */
  readonly file: string | undefined
  readonly #damageCheck: DamageCheck | undefined
  #opened: Opened | undefined

  constructor({ persistDir }: EmbeddedVectorStoreOptions = {}) {
    this.file = persistDir && resolve(/* turbopackIgnore: true */ persistDir, 'vectors.sqlite')
    this.#damageCheck = this.file ? new DamageCheck(this.file) : undefined
  }

  async manifest(): Promise<Manifest | undefined> {
    const inode = this.#inode()
    // Another process has repaired the store, or its folder was deleted.
    if (this.#opened && this.#opened.inode !== inode) this.close()
    if (!this.#opened && inode === undefined) return undefined
    return this.#use(({ database }) => {
      const row = database.get<{ json: string }>('SELECT json FROM manifest')
      return row && JSON.parse(row.json)
    })
  }

  create(manifest: Manifest): Promise<void> {
    return this.#run('INSERT OR IGNORE INTO manifest VALUES (1, ?)', [JSON.stringify(manifest)])
  }

  setManifest(manifest: Manifest): Promise<void> {
    return this.#run('UPDATE manifest SET json = ?', [JSON.stringify(manifest)])
  }

  /** A damaged file is replaced, and kept as `vectors.sqlite.damaged`. */
  async drop(): Promise<void> {
    try {
      await this.manifest()
      this.#damageCheck?.forget()
      await this.verify()
      await this.#delete('TRUE', [])
      await this.#run('DELETE FROM manifest', [])
    } catch (error) {
      if (!this.file || !isFlowhostError(error, 'index_damaged')) throw error
      this.close()
      moveAside(this.file)
    }
  }

  async verify(): Promise<void> {
    await this.#damageCheck?.run()
  }

  async add(chunks: readonly IndexedChunk[]): Promise<void> {
    for (const batch of batchesOf(chunks, batchSize)) {
      await this.#use(({ database }) => replaceRows(database, batch))
      await setImmediate()
    }
  }

  async remove(revisions: readonly string[]): Promise<void> {
    for (const revision of revisions) await this.#delete('revision = ?', [revision])
  }

  ends(sources?: readonly string[]): Promise<ChunkMark[]> {
    return this.#use(({ database }) => selectEnds(database, sources))
  }

  read(
    revision: string,
    from: number,
    to: number,
    options: ReadChunksOptions = {},
  ): Promise<StoredChunk[]> {
    return this.#use(({ database }) => selectChunks(database, { revision, from, to, ...options }))
  }

  async search(query: StoreQuery): Promise<Hit[]> {
    for (let attempt = 1; ; attempt++) {
      const ranked = await this.#use(async ({ segments }) => rank(await segments.current(), query))
      const hits = await this.#use(({ database }) =>
        ranked.flatMap(({ seq, score }) => {
          const node = selectNode(database, seq)
          return node ? { node, score } : []
        }),
      )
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
    this.#damageCheck?.forget()
  }

  get #database(): Sqlite {
    return this.#open().database
  }

  #open(): Opened {
    if (this.#opened) return this.#opened
    const database = openDatabase(this.file ?? ':memory:')
    return (this.#opened = { database, segments: new Segments(database), inode: this.#inode() })
  }

  #inode(): number | undefined {
    return this.file ? statSync(this.file, { throwIfNoEntry: false })?.ino : undefined
  }

  async #use<T>(action: (opened: Opened) => T | Promise<T>): Promise<T> {
    try {
      return await action(this.#open())
    } catch (cause) {
      const damage = this.file && damageBehind(cause, this.file)
      if (damage) this.#damageCheck?.forget()
      throw damage || cause
    }
  }

  async #run(sql: string, values: SqlValue[]): Promise<void> {
    await this.#use(({ database }) => database.run(sql, values))
  }

  /** Backwards, so that a revision that is cut short keeps the first chunk, by which it is found. */
  async #delete(where: string, values: SqlValue[]): Promise<void> {
    const sql = `DELETE FROM chunks WHERE seq IN (
      SELECT seq FROM chunks WHERE ${where} ORDER BY revision DESC, position DESC LIMIT ${batchSize})`
    let deleted: number
    do {
      deleted = await this.#use(({ database }) => database.run(sql, values))
      await setImmediate()
    } while (deleted >= batchSize)
  }
}
