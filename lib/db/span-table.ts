import type { TraceEntry } from '../protocol/api.ts'
import type { Sql } from './database.ts'

/** The spans that one write adds to a run's trace. */
export interface SpanPage {
  runId: string
  /** The run's epoch, and the number of the write within it. Together they order the pages. */
  epoch: number
  position: number
  spans: TraceEntry[]
}

/** What runs have done. Pages are only ever added, so a long run costs no more for each step. */
export class SpanTable {
  readonly #sql: Sql

  constructor(sql: Sql) {
    this.#sql = sql
  }

  append(pages: SpanPage[]): Promise<void> {
    return this.#sql.insert(
      'INSERT INTO flowhost_spans (run_id, epoch, position, spans) VALUES ?',
      pages.map(({ runId, epoch, position, spans }) => [
        runId,
        epoch,
        position,
        JSON.stringify(spans),
      ]),
    )
  }

  /** In the order in which they ended. */
  async of(runId: string): Promise<TraceEntry[]> {
    const pages = await this.#sql.all<{ spans: string }>(
      'SELECT spans FROM flowhost_spans WHERE run_id = ? ORDER BY epoch, position',
      [runId],
    )
    return pages.flatMap(({ spans }) => JSON.parse(spans))
  }
}
