import type { UntypedState } from './context.ts'
import type { Execution } from './execution.ts'
import type { WorkflowRun } from './run.ts'
import type { FinishedStep, Gate } from './scheduler.ts'

/** Yields after each step. Nothing starts until the next is asked for; leaving cancels the run. */
export interface Stepper<Result = unknown, State = UntypedState> extends AsyncGenerator<
  FinishedStep,
  void
> {
  /** For its `state`, `store`, `snapshot()` and the rest, between steps. */
  readonly run: WorkflowRun<Result, State>
  readonly result: Promise<Result>
}

export function stepThrough<Result, State>(
  execution: Execution,
  run: WorkflowRun<Result, State>,
): Stepper<Result, State> {
  const finished: FinishedStep[] = []
  let wake: (() => void) | undefined
  const gate: Gate = {
    isOpen: false,
    report(step) {
      gate.isOpen = false
      finished.push(step)
      wake?.()
    },
  }
  execution.scheduler.gate = gate
  execution.onEnd(() => wake?.())

  async function* steps(): AsyncGenerator<FinishedStep, void> {
    try {
      while (finished.length > 0 || !execution.ending) {
        if (finished.length === 0) {
          gate.isOpen = true
          execution.scheduler.wake()
          await new Promise<void>((resolve) => (wake = resolve))
        }
        yield* finished.splice(0)
      }
      if (execution.ending.kind === 'failed') throw execution.ending.error
    } finally {
      execution.cancel()
    }
  }

  return Object.assign(steps(), { run, result: run.result })
}
