import type { Tables } from '../db/chat-store.ts'
import type { AnswerEnding, LogPage } from '../db/log-table.ts'
import type { RewindRecord } from '../db/rewind-table.ts'
import type { RunRecord } from '../db/run-record.ts'
import type { SpanPage } from '../db/span-table.ts'
import { type UsageChange, usageOf } from '../db/usage-table.ts'

/** The end of an answer. */
export interface Settlement {
  ending: AnswerEnding
  /** What the answer itself adds to its owner's usage. */
  usage: UsageChange
  /** Stores what the answer becomes, and ends or pauses the run, in the same transaction. */
  store(tables: Tables): Promise<void>
}

/** All that one run has to store since its last write. It is stored whole or not at all. */
export interface RunWrite {
  run: RunRecord
  page?: LogPage
  /** The page takes the place of the log so far. */
  replacesLog: boolean
  values: Map<string, string | null>
  checkpoint?: { text: string; report: string }
  rewinds?: RewindRecord[]
  spans?: SpanPage
  settlement?: Settlement
}

/** Stores the writes of runs that have not changed hands, and returns those. */
export async function storeWrites(tables: Tables, writes: RunWrite[]): Promise<Set<RunWrite>> {
  const { runs, log, spans, usage } = tables
  const epochs = await runs.lockEpochs(writes.map(({ run }) => run.id))
  const accepted = writes.filter(({ run }) => epochs.get(run.id) === run.epoch)

  for (const { run, replacesLog, values, checkpoint, rewinds = [], settlement } of accepted) {
    if (replacesLog) await log.clear(run.answerId)
    if (values.size > 0) await runs.saveValues(run.id, values)
    if (checkpoint) await runs.saveCheckpoint(run.id, checkpoint.text, checkpoint.report)
    for (const rewind of rewinds) await tables.rewinds.save(run.id, rewind)
    await settlement?.store(tables)
  }
  await log.append(
    accepted.flatMap(({ run, page }) => (page ? [{ answerId: run.answerId, ...page }] : [])),
  )
  await spans.append(accepted.flatMap((write) => write.spans ?? []))
  await usage.add(
    accepted.flatMap(({ run, spans, settlement }) => [
      ...usageOf(run, spans?.spans ?? []),
      ...(settlement ? [settlement.usage] : []),
    ]),
  )
  return new Set(accepted)
}
