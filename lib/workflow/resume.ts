import type { Execution } from './execution.ts'
import type { ResumeOptions } from './host.ts'
import { findQuestion, toResponse } from './question.ts'
import { change } from './run-state.ts'
import { readdress } from './waiting/token.ts'

/**
 * Gives a restored run what came while it was away. Answers and outside events go before what fell
 * due, since whoever took them has judged that they were in time.
 */
export async function resumeFrom(run: Execution, { answers = {} }: ResumeOptions): Promise<void> {
  adoptTokens(run)
  const checking = Object.entries(answers).map(async ([id, answer]) => {
    return { id, event: await toResponse(findQuestion(run.flow.questions, id), answer) }
  })
  if (!run.ending) run.clock.start()
  // All the answers are checked before any is delivered.
  for (const { id, event } of await Promise.all(checking)) run.reply(id, event)
  run.mailbox.deliverEarly()
  run.alarm.resume()
}

/** A host may continue a snapshot as a new run, whose waits must not share the old run's URLs. */
function adoptTokens(run: Execution): void {
  const keeper = run.options.host?.waits
  if (!keeper) return
  const waits = run.flow.waits.map((wait) =>
    wait.kind === 'event' ? { ...wait, token: readdress(wait.token, keeper) } : wait,
  )
  run.flow = change(run.flow, { waits })
}
