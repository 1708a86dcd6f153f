import { applyChanges, changesBetween, type TextChange } from '@/lib/protocol/text-changes.ts'
import { isFinished, type Version } from '../versions.ts'

/** A version whose changes the user may still take back, and the one before it. */
export interface Proposal {
  before: Version
  after: Version
}

/** The numbers of the changes that have been decided, from 0. */
export interface Decisions {
  accepted: number[]
  rejected: number[]
}

/** The last revision by a workflow that gives its artifacts an identity, or the last conflict. */
export function proposalIn(history: Version[]): Proposal | undefined {
  const finished = history.filter(isFinished)
  const index = finished.findLastIndex(
    ({ byUser, raw }) => !byUser || raw.merge_state === 'conflict',
  )
  const [before, after] = [finished[index - 1], finished[index]]
  if (!before || !after || after.kind === 'other') return undefined
  return after.raw.artifact_id || after.raw.merge_state ? { before, after } : undefined
}

export class Review {
  readonly changes: TextChange[]
  readonly #before: string

  constructor(before: string, after: string) {
    this.#before = before
    this.changes = changesBetween(before, after)
  }

  textWithout(rejected: number[]): string {
    const kept = this.changes.filter((_, number) => !rejected.includes(number))
    return applyChanges(this.#before, kept)
  }

  /** The changes that are left to decide. None is, once the text has moved on in another way. */
  open({ accepted, rejected }: Decisions, newestText: string): number[] {
    if (this.textWithout(rejected) !== newestText) return []
    return [...this.changes.keys()].filter((n) => !accepted.includes(n) && !rejected.includes(n))
  }
}
