import type { Sql } from './database.ts'

/** One running server. */
export interface Instance {
  id: string
  host: string
  pid: number
}

/** A running run and who holds it. `host` and `pid` are null once the lease has run out. */
export interface Holding {
  id: string
  epoch: number
  recoveries: number
  holder: string | null
  host: string | null
  pid: number | null
}

/** An instance holds one lease for all its runs, so renewing costs the same under any load. */
export class LeaseTable {
  readonly #sql: Sql

  constructor(sql: Sql) {
    this.#sql = sql
  }

  async renew({ id, host, pid }: Instance, leaseMs: number): Promise<void> {
    await this.#sql.run(
      `INSERT INTO flowhost_instances (id, host, pid, lease_until)
       VALUES (?, ?, ?, ${this.#sql.dialect.now} + ?)
       ON CONFLICT (id) DO UPDATE SET lease_until = excluded.lease_until`,
      [id, host, pid, leaseMs],
    )
  }

  holdings(): Promise<Holding[]> {
    return this.#sql.all(
      `SELECT run.id, run.epoch, run.recoveries, run.holder, instance.host, instance.pid
       FROM flowhost_runs AS run LEFT JOIN flowhost_instances AS instance
         ON instance.id = run.holder AND instance.lease_until > ${this.#sql.dialect.now}
       WHERE run.status = 'running'`,
    )
  }

  /** The instances whose lease has not run out. `indexId` is null until one has said which index it searches. */
  live(): Promise<(Instance & { indexId: string | null })[]> {
    return this.#sql.all(
      `SELECT id, host, pid, index_id AS "indexId" FROM flowhost_instances WHERE lease_until > ${this.#sql.dialect.now}`,
    )
  }

  async noteIndex(instanceId: string, indexId: string): Promise<void> {
    await this.#sql.run('UPDATE flowhost_instances SET index_id = ? WHERE id = ?', [
      indexId,
      instanceId,
    ])
  }

  /** Asks every instance to look at the holdings now, instead of at its next sweep. */
  announceChange(): Promise<void> {
    return this.#sql.notify([holdingsTopic])
  }

  /** Removes this instance's lease, and any that have run out. */
  async end(instance: Instance): Promise<void> {
    await this.#sql.run(
      `DELETE FROM flowhost_instances WHERE id = ? OR lease_until < ${this.#sql.dialect.now}`,
      [instance.id],
    )
  }
}

export const holdingsTopic = 'holdings'
