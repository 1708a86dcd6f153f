import { setImmediate } from 'node:timers/promises'
import type { Sqlite } from '../../../core/sqlite.ts'
import { type Fields, fieldsOf } from '../condition.ts'
import { segmentSize } from './database.ts'
import { Postings } from './postings.ts'
import { Vectors } from './vectors.ts'

interface Row {
  seq: number
  partition_name: string
  metadata: string
  terms: ArrayBuffer
  weights: ArrayBuffer
  embedding: ArrayBuffer | null
}

/** The searchable side of some consecutive rows. It is replaced, never changed. */
export class Segment {
  readonly seqs: number[]
  /** Stretches of rows that are in the same partition. */
  readonly partitions: { name: string; from: number; to: number }[] = []
  readonly postings: Postings
  readonly vectors: Vectors
  readonly #metadata: string[]
  #fields: Fields[] | undefined

  constructor(rows: readonly Row[]) {
    this.seqs = rows.map((row) => row.seq)
    rows.forEach(({ partition_name: name }, row) => {
      const last = this.partitions.at(-1)
      if (last?.name === name) last.to++
      else this.partitions.push({ name, from: row, to: row + 1 })
    })
    this.#metadata = sharing(
      rows.map((row) => row.metadata),
      (json) => json,
    )
    this.postings = new Postings(
      rows.map((row) => ({
        indices: new Uint32Array(row.terms),
        values: new Float32Array(row.weights),
      })),
    )
    this.vectors = new Vectors(rows.map((row) => row.embedding))
  }

  /** Parsed when a filter first needs them. */
  get fields(): Fields[] {
    return (this.#fields ??= sharing(this.#metadata, (json) => fieldsOf(JSON.parse(json))))
  }
}

/** Neighbouring chunks mostly come from one document, so they share one result. */
function sharing<T>(texts: readonly string[], convert: (text: string) => T): T[] {
  const results: T[] = []
  texts.forEach((text, index) => {
    results.push(text === texts[index - 1] ? results[index - 1]! : convert(text))
  })
  return results
}

/** Keeps a database's segments in memory, following the writes of any process. */
export class Segments {
  readonly #database: Sqlite
  readonly #loaded = new Map<number, { stamp: number; segment: Segment }>()

  constructor(database: Sqlite) {
    this.#database = database
  }

  /** Loads what has changed, one segment per turn of the event loop. */
  async current(): Promise<Segment[]> {
    const segments: Segment[] = []
    const stamps = this.#database.all<{ id: number; stamp: number }>('SELECT * FROM segments')
    for (const { id, stamp } of stamps) {
      let entry = this.#loaded.get(id)
      if (entry?.stamp !== stamp) {
        entry = { stamp, segment: this.#load(id) }
        this.#loaded.set(id, entry)
        await setImmediate()
      }
      if (entry.segment.seqs.length > 0) segments.push(entry.segment)
    }
    return segments
  }

  #load(id: number): Segment {
    const rows = this.#database.all<Row>(
      `SELECT seq, partition_name, metadata, terms, weights, embedding FROM chunks
       WHERE seq >= ? AND seq < ?`,
      [id * segmentSize, (id + 1) * segmentSize],
    )
    return new Segment(rows)
  }
}
