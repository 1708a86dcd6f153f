import { isRecord } from '../../core/json.ts'
import type { Tables } from '../../db/chat-store.ts'
import type { RunOutline, RunRecord } from '../../db/run-record.ts'
import type { ChatWait } from '../../protocol/waiting.ts'
import type { Wait } from '../../workflow/index.ts'
import { earliest } from '../../workflow/waiting/open-wait.ts'
import { type OpenQuestion, openQuestionsOf } from '../conversations/questions.ts'

/** What a run waits for, as it leaves memory. */
export interface PausedRun {
  questions: OpenQuestion[]
  waits: Wait[]
  shape: string
}

export function approvalId(runId: string, question: OpenQuestion): string {
  return `${runId}.${question.id}`
}

/** The call that an approval is about. */
export function callOf({ part: { data } }: OpenQuestion): Record<string, unknown> {
  return isRecord(data) ? data : {}
}

/** What the run's user is told. An event's URL is left out: whoever has it can send the event. */
export function describeWaits(runId: string, { questions, waits }: PausedRun): ChatWait[] {
  const approvals = questions.filter(({ forOthers }) => forOthers)
  const deadlineOf = ({ id }: OpenQuestion): Wait | undefined =>
    waits.find((wait) => wait.kind === 'deadline' && wait.questionId === id)
  const shownWithApproval = approvals.map(deadlineOf)
  return [
    ...approvals.map((question, index): ChatWait => {
      const label = String(callOf(question).toolName)
      return { runId, kind: 'approval', label, dueAt: shownWithApproval[index]?.dueAt }
    }),
    ...waits
      .filter((wait) => !shownWithApproval.includes(wait))
      .map(({ kind, label, dueAt }) => ({ runId, kind, label, dueAt })),
  ]
}

/** What `describeWaits` said when the run paused, unless it has been found stranded since. */
export function waitsOf(run: Pick<RunOutline, 'id' | 'waits' | 'stranded'>): ChatWait[] {
  if (run.stranded !== null) return [{ runId: run.id, kind: 'stranded', label: run.stranded }]
  return JSON.parse(run.waits ?? '[]')
}

/** `describeWaits` lists a run's approvals first, in the order of their questions. */
export function deadlineOfApproval(run: RunOutline, { id }: OpenQuestion): number | undefined {
  const approvals = openQuestionsOf(run).filter(({ forOthers }) => forOthers)
  return waitsOf(run)[approvals.findIndex((question) => question.id === id)]?.dueAt
}

/** Call it inside a transaction that has locked the run, so that no event can come unnoticed. */
export async function storePause(
  { waits: table, approvals }: Tables,
  run: RunRecord,
  pause: PausedRun,
  answerId: string,
): Promise<void> {
  const { questions, waits, shape } = pause
  const tokens = waits.flatMap((wait) => (wait.kind === 'event' ? wait.token : []))
  const hasEvent =
    tokens.length > 0 && Object.keys(await table.deliveries(run.id, tokens)).length > 0
  const dueAt = earliest(waits)
  const described = describeWaits(run.id, pause)
  await table.pause(run.id, {
    questions: JSON.stringify(questions),
    waits: JSON.stringify(described),
    background: described.some(({ kind }) => kind !== 'deadline'),
    wakeAt: hasEvent ? Date.now() : dueAt < Infinity ? Math.ceil(dueAt) : null,
    shape,
    answerId,
  })
  const forOthers = questions.filter((question) => question.forOthers)
  await approvals.replace(
    run.id,
    forOthers.map((question) => approvalId(run.id, question)),
  )
}
