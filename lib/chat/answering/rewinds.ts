import { FlowhostError } from '../../core/error.ts'
import type { Json } from '../../core/json.ts'
import type { Tables } from '../../db/chat-store.ts'
import type { RunRecord } from '../../db/run-record.ts'
import { CheckpointPacker } from '../../runs/checkpoint-packer.ts'
import { stepInput } from '../../workflow/index.ts'
import { type Caller, owned } from '../caller.ts'
import { MessageTree } from '../conversations/message-tree.ts'
import type { Hold } from '../memory-budget.ts'
import { makeWay } from './admission.ts'
import { inputFor, newRun } from './turn.ts'
import type { RewindContent } from './answer-host.ts'
import type { Answers } from './answers.ts'
import type { Runner, RunnerOptions } from './runner.ts'
import { withWorkflow } from './saved-run.ts'

export interface StepAddress {
  runId: string
  /** The id of its entry in the run's trace. */
  stepId: string
}

interface RewindPoint extends RewindContent {
  run: RunRecord
  job?: number
}

/** Dev mode: runs a workflow again from just before one of its steps, as a new branch of the chat. */
export class Rewinds {
  readonly #runner: Runner
  readonly #answers: Answers
  readonly #options: RunnerOptions

  constructor(runner: Runner, answers: Answers, options: RunnerOptions) {
    this.#runner = runner
    this.#answers = answers
    this.#options = options
  }

  /** Absent if the step's input came from a step that ran beside it. */
  async input(caller: Caller, step: StepAddress): Promise<Json[] | undefined> {
    const { checkpoint, job } = await this.#options.store.use((tables) =>
      find(tables, caller, step),
    )
    return job === undefined ? undefined : stepInput(checkpoint.snapshot, job)
  }

  /** Gives the id of the new run. It has the workflow as it is now. */
  runAgain(
    caller: Caller,
    step: StepAddress,
    input: Json[] | undefined,
    hold: Hold,
  ): Promise<string> {
    return this.#answers.accepting(async () => {
      const { store } = this.#options
      const point = await store.use((tables) => find(tables, caller, step))
      const { run: earlier, parentId, request, job } = point
      if (input && job === undefined) {
        throw new FlowhostError('invalid_request', "This step's input cannot be edited.")
      }
      const { holder } = this.#runner
      const run = newRun({ ...earlier, holder, parentId, request, origin: null })
      const given = await store.use(async (tables) => {
        const tree = await MessageTree.open(tables.messages, run.chatId, hold)
        const found = await inputFor(tables, run, tree, await tree.conversationTo(parentId))
        return { ...found, hasOtherBranches: true }
      })

      await withWorkflow(this.#options, { ...given, run, values: new Map() }, async (built) => {
        const { snapshot: stored } = point.checkpoint
        const snapshot = input ? built.workflow.replaceInput(stored, job!, input) : stored
        built.workflow.checkSnapshot(snapshot)
        const packed = new CheckpointPacker(new Map()).pack({ ...point.checkpoint, snapshot })
        run.checkpoint = packed.text
        const values = await store.transaction(async (tables) => {
          owned(caller, await tables.chats.get(run.chatId), 'chat')
          const unfinished = await tables.runs.unfinishedIn(run.chatId)
          await makeWay(tables, unfinished, ({ id }) => id === earlier.id)
          await tables.runs.create(run)
          await tables.runs.saveValues(run.id, packed.changes)
          await tables.chats.advance(run.chatId, parentId, run.workflow)
          return tables.runs.values(run.id)
        })
        this.#runner.start(
          { kind: 'new', run, values, frames: point.frames, ...given },
          hold,
          built,
        )
      })
      return run.id
    })
  }
}

async function find(
  { runs, spans, rewinds }: Tables,
  caller: Caller,
  { runId, stepId }: StepAddress,
): Promise<RewindPoint> {
  const run = owned(caller, await runs.get(runId), 'run')
  const rewind = (await spans.of(runId)).find(({ id }) => id === stepId)?.rewind
  const content = rewind && (await rewinds.get(runId, rewind.checkpoint))
  if (content) return { ...(JSON.parse(content) as RewindContent), run, job: rewind.job }
  const reason = 'its state was not JSON, or the run was too large to keep every checkpoint'
  throw new FlowhostError('not_found', `No checkpoint from before this step was kept: ${reason}.`)
}
