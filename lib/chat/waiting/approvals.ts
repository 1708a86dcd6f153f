import { setTimeout as sleep } from 'node:timers/promises'
import type { Approvers } from '../../core/approvers.ts'
import { FlowhostError } from '../../core/error.ts'
import type { Json } from '../../core/json.ts'
import { logger } from '../../core/log.ts'
import type { ApprovalRecord } from '../../db/approval-table.ts'
import type { RunRecord } from '../../db/run-record.ts'
import type { Approval, Decision, Person } from '../../protocol/waiting.ts'
import { admits } from '../access.ts'
import type { Answers } from '../answering/answers.ts'
import { requestOf } from '../answering/run-request.ts'
import type { Runner, RunnerOptions } from '../answering/runner.ts'
import { isStranding, loadSavedRun, snapshotOf, withWorkflow } from '../answering/saved-run.ts'
import type { Caller, User } from '../caller.ts'
import { type OpenQuestion, openQuestionsOf } from '../conversations/questions.ts'
import type { Hold } from '../memory-budget.ts'
import { approvalId, callOf, deadlineOfApproval } from './pause.ts'
import { claimInBackground } from './waker.ts'

/** A run takes one decision at a time, so the next waits this long for it to come to rest. */
const patienceMs = 10_000

/** With no sign-in, the admin is the developer at the server's machine, who stands in for any group. */
export interface Decider extends Caller {
  isAdmin: boolean
}

interface Rules {
  owner: string
  approvers: Approvers[]
}

/** Calls that wait for someone other than the user whose run makes them. */
export class Approvals {
  readonly #runner: Runner
  readonly #answers: Answers
  readonly #options: RunnerOptions
  /** By approval. A rule is code, and may depend on the requester, so only the factory can give it. */
  #rules = new Map<string, Rules>()

  constructor(runner: Runner, answers: Answers, options: RunnerOptions) {
    this.#runner = runner
    this.#answers = answers
    this.#options = options
  }

  async list(decider: Decider): Promise<Approval[]> {
    const { store, devMode } = this.#options
    if (!decider.user && !decider.isAdmin) return []
    const known = new Map<string, Rules>()
    const listed: Approval[] = []
    for (const record of await store.use(({ approvals }) => approvals.all())) {
      const rules = this.#rules.get(record.id) ?? (await this.#findRules(record))
      if (rules) known.set(record.id, rules)
      if (!rules || !mayDecide(decider, rules)) continue
      const run = await store.use(({ runs }) => runs.get(record.runId))
      const approval = run?.stranded === null && describeApproval(record, run)
      if (approval) listed.push(approval)
    }
    if (!devMode) this.#rules = known
    return listed
  }

  /** Once this resolves, the decision is on record and the run goes on. */
  async decide(decider: Decider, id: string, decision: Decision, hold: Hold): Promise<void> {
    const giveUpAt = Date.now() + patienceMs
    while (!(await this.#answers.accepting(() => this.#tryToDecide(decider, id, decision, hold)))) {
      if (Date.now() > giveUpAt) {
        throw new FlowhostError('server_busy', 'The run is busy just now. Try again shortly.')
      }
      await sleep(250)
    }
  }

  async #tryToDecide(
    decider: Decider,
    id: string,
    decision: Decision,
    hold: Hold,
  ): Promise<boolean> {
    const { store } = this.#options
    const [runId = ''] = /^[\w-]+(?=\.[\w-]+$)/.exec(id) ?? []
    const run = await store.use(({ runs }) => runs.get(runId))
    if (!run || run.owner === decider.owner) throw noSuchApproval()
    if (!(await store.use(({ approvals }) => approvals.get(id)))) throw noLongerOpen()
    if (run.status === 'running') return false
    const saved = await store.transaction((tables) => loadSavedRun(tables, runId, hold))
    const question = saved?.run.status === 'waiting' && findQuestion(saved.run, id)
    if (!question) return false

    return withWorkflow(this.#options, saved, async (built) => {
      const snapshot = snapshotOf(saved)!
      const approvers = built.workflow.approversOf(snapshot, question.id)
      if (!mayDecide(decider, { owner: run.owner, approvers })) throw noSuchApproval()
      const { toolCallId, args } = callOf(question)
      const data = { ...decision, toolCallId } as Json
      await built.workflow.checkAnswer(snapshot, question.id, data)

      const by = toPerson(decider.user) ?? { id: 'developer' }
      const reply = { data, by, at: Date.now(), proposedArgs: args as Json }
      const accepted = await store.transaction(async (tables) => {
        const { holder } = this.#runner
        const claimed = await claimInBackground(tables, saved, holder, { [question.id]: reply })
        if (claimed) await tables.approvals.delete(id)
        return claimed
      })
      if (accepted) this.#runner.start(accepted, hold, built)
      return accepted !== undefined
    })
  }

  /** Gives nothing for a run that cannot be looked into now. It must not keep the rest from the list. */
  async #findRules({ id, runId }: ApprovalRecord): Promise<Rules | undefined> {
    const hold = this.#options.budget.hold()
    try {
      const saved = await this.#options.store.transaction((t) => loadSavedRun(t, runId, hold))
      const question = saved && findQuestion(saved.run, id)
      const snapshot = saved && snapshotOf(saved)
      if (!question || !snapshot) return undefined
      return await withWorkflow(this.#options, saved, ({ workflow }) => ({
        owner: saved.run.owner,
        approvers: workflow.approversOf(snapshot, question.id),
      }))
    } catch (err) {
      if (!isStranding(err)) logger().warn({ runId, err }, 'Could not tell who may approve a call')
      return undefined
    } finally {
      hold.release()
    }
  }
}

function mayDecide({ owner, user, isAdmin }: Decider, rules: Rules): boolean {
  if (owner === rules.owner || rules.approvers.length === 0) return false
  return user ? rules.approvers.every((rule) => admits(rule, user)) : isAdmin
}

function findQuestion(run: RunRecord, id: string): OpenQuestion | undefined {
  return openQuestionsOf(run).find((question) => approvalId(run.id, question) === id)
}

export function describeApproval(
  { id, createdAt: requestedAt }: ApprovalRecord,
  run: RunRecord,
): Approval | undefined {
  const question = findQuestion(run, id)
  if (!question) return undefined
  const { toolName, args } = callOf(question)
  return {
    id,
    toolName: String(toolName),
    args,
    requester: toPerson(requestOf(run).user) ?? null,
    workflow: run.workflow,
    requestedAt,
    dueAt: deadlineOfApproval(run, question),
  }
}

function toPerson(user: User | null): Person | undefined {
  if (!user) return undefined
  return { id: user.id, name: user.name ?? undefined, email: user.email ?? undefined }
}

function noSuchApproval(): FlowhostError {
  return new FlowhostError('not_found', 'No approval with that id is yours to decide.')
}

function noLongerOpen(): FlowhostError {
  const message = 'This is no longer open: it has been decided or withdrawn, or its time is up.'
  return new FlowhostError('nothing_waiting', message)
}
