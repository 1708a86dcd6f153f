import { isFlowhostError } from '../../core/error.ts'
import { inScope } from '../../core/scope.ts'
import { withDeadline } from '../../core/with-deadline.ts'
import type { Tables } from '../../db/chat-store.ts'
import type { RunRecord } from '../../db/run-record.ts'
import type { UIMessage } from '../../protocol/message.ts'
import { unpackCheckpoint } from '../../runs/checkpoint-packer.ts'
import type { Snapshot, Workflow } from '../../workflow/index.ts'
import type { Access } from '../access.ts'
import { MessageTree } from '../conversations/message-tree.ts'
import type { Limits } from '../limits.ts'
import type { Hold } from '../memory-budget.ts'
import type { Checkpoint } from './answer-host.ts'
import { requestOf, toChatBody } from './run-request.ts'
import type { Workflows } from './workflows.ts'

/** All that it takes to call an unfinished run's factory again. */
export interface SavedRun {
  run: Pick<RunRecord, 'id' | 'chatId' | 'workflow' | 'request' | 'checkpoint'>
  values: ReadonlyMap<string, string>
  conversation: UIMessage[]
  uploadIds: string[]
}

export interface LoadedRun extends SavedRun {
  run: RunRecord
}

export interface Factories {
  workflows: Workflows
  access: Access
  limits: Limits
}

/** A workflow that has been built already, with the controller of the signal that its factory got. */
export interface Built {
  workflow: Workflow
  controller: AbortController
  /** Set by the runner that takes it. */
  isStarted?: boolean
}

export function isUnfinished<Run extends Pick<RunRecord, 'status'>>(run?: Run): run is Run {
  return run?.status === 'running' || run?.status === 'waiting'
}

/** Gives nothing if the run has ended. Call it inside a transaction. */
export async function loadSavedRun(
  { runs, messages, uploads }: Tables,
  id: string,
  hold: Hold,
): Promise<LoadedRun | undefined> {
  const run = await runs.lock(id)
  if (!isUnfinished(run)) return undefined
  const tree = await MessageTree.open(messages, run.chatId, hold)
  return {
    run,
    values: await runs.values(id),
    conversation: await tree.conversationTo(run.parentId),
    uploadIds: await uploads.idsIn(run.chatId),
  }
}

/** Absent for a run that has not got as far as a checkpoint. A waiting run always has one. */
export function snapshotOf({ run, values }: SavedRun): Snapshot | undefined {
  if (run.checkpoint === null) return undefined
  const checkpoint = unpackCheckpoint(run.checkpoint, values) as Checkpoint
  return 'snapshot' in checkpoint ? checkpoint.snapshot : undefined
}

/**
 * Calls a saved run's factory, as its own user, and gives the workflow to `action`. Unless that
 * hands it to a runner, the factory's signal then aborts, so that it can clean up.
 */
export async function withWorkflow<T>(
  { workflows, access, limits }: Factories,
  { run, conversation, uploadIds }: SavedRun,
  action: (built: Built) => Promise<T> | T,
): Promise<T> {
  const request = requestOf(run)
  const { user } = request
  const controller = new AbortController()
  const scope = {
    runId: run.id,
    chat: { id: run.chatId, workflow: run.workflow },
    uploadIds,
    signal: controller.signal,
    mayRead: access.documentsOf(user),
  }
  let built: Built | undefined
  async function buildAndUse(signal: AbortSignal): Promise<T> {
    const body = toChatBody(run, request, { conversation })
    built = { workflow: await workflows.build(run.workflow, body, { user, signal }), controller }
    signal.throwIfAborted()
    return action(built)
  }
  try {
    const result = await inScope(scope, () =>
      withDeadline(controller, limits.runMs, buildAndUse, 'The factory'),
    )
    if (!built?.isStarted) controller.abort()
    return result
  } catch (error) {
    controller.abort(error)
    throw error
  }
}

/** Whether an error says that this code cannot continue a run, which other code still may. */
export function isStranding(error: unknown): error is Error {
  return isFlowhostError(error, 'workflow_changed') || isFlowhostError(error, 'invalid_snapshot')
}
