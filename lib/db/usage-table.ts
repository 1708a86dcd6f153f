import type { SpanRecord } from '../core/span.ts'
import type { Sql } from './database.ts'
import { storable } from './text-column.ts'

const counters = {
  inputTokens: 'input_tokens',
  outputTokens: 'output_tokens',
  unknownCalls: 'unknown_calls',
  questions: 'questions',
  answers: 'answers',
  failures: 'failures',
  workMs: 'work_ms',
} as const

const names = Object.keys(counters) as (keyof typeof counters)[]
const columns = Object.values(counters)

export type Counts = Record<keyof typeof counters, number>

/** `model` is empty for work that called none. */
export interface UsageKey {
  owner: string
  workflow: string
  model: string
}

export type UsageChange = UsageKey & Partial<Counts>
export type UsageRecord = UsageKey & Counts & { day: string }
export type UsageTotal = Omit<UsageKey, 'owner'> & Counts

/** In UTC, as `2027-01-31`. */
export function dayOf(time: number): string {
  return new Date(time).toISOString().slice(0, 10)
}

/** What the model calls among `spans` add to the usage of their run. */
export function usageOf(
  { owner, workflow }: Omit<UsageKey, 'model'>,
  spans: Pick<SpanRecord, 'kind' | 'name' | 'status' | 'usage'>[],
): UsageChange[] {
  return spans
    .filter(({ kind, usage, status }) => usage ?? (kind === 'model' && status !== 'error'))
    .map(({ name, usage }) => ({ owner, workflow, model: name, ...(usage ?? { unknownCalls: 1 }) }))
}

/** Sums by day. They hold no text, and refer to no chat, so they outlive the chats. */
export class UsageTable {
  readonly #sql: Sql

  constructor(sql: Sql) {
    this.#sql = sql
  }

  async add(changes: UsageChange[]): Promise<void> {
    if (changes.length === 0) return
    const sums = new Map<string, number[]>()
    for (const change of changes) {
      const key = JSON.stringify([change.owner, change.workflow, storable(change.model)])
      sums.set(
        key,
        names.map((name, index) => (sums.get(key)?.[index] ?? 0) + Math.round(change[name] || 0)),
      )
    }
    const day = dayOf(Date.now())
    await this.#sql.insert(
      `INSERT INTO flowhost_usage (day, owner, workflow, model, ${columns.join()}) VALUES ?
       ON CONFLICT (day, owner, workflow, model) DO UPDATE SET
       ${columns.map((column) => `${column} = flowhost_usage.${column} + excluded.${column}`).join()}`,
      // In one order, so that two instances do not lock each other out.
      [...sums.keys()].sort().map((key) => [day, ...JSON.parse(key), ...sums.get(key)!]),
    )
  }

  async tokensToday(owner: string): Promise<number> {
    const [row] = await this.#sql.all<{ tokens: number | null }>(
      `SELECT CAST(sum(input_tokens + output_tokens) AS BIGINT) AS tokens FROM flowhost_usage
       WHERE day = ? AND owner = ?`,
      [dayOf(Date.now()), owner],
    )
    return row?.tokens ?? 0
  }

  /** Both days are included. */
  between(from: string, to: string): Promise<UsageRecord[]> {
    return this.#sql.all(
      `SELECT day, owner, workflow, model, ${names.map((name) => `${counters[name]} AS "${name}"`).join()}
       FROM flowhost_usage WHERE day >= ? AND day <= ? ORDER BY day, owner, workflow, model`,
      [from, to],
    )
  }

  /** Over all days and users. */
  totals(): Promise<UsageTotal[]> {
    const sums = names.map((name) => `CAST(sum(${counters[name]}) AS BIGINT) AS "${name}"`)
    return this.#sql.all(
      `SELECT workflow, model, ${sums.join()} FROM flowhost_usage GROUP BY workflow, model ORDER BY workflow, model`,
    )
  }
}
