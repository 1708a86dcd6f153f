import { getContext, type UntypedState, type WorkflowContext } from './context.ts'
import type { Workflow } from './workflow.ts'

export interface StatefulMiddleware<State> {
  /** Gives each run of `workflow` a state of its own, and returns the workflow. */
  withState<Result>(workflow: Workflow<Result>): Workflow<Result, State>
  /** `getContext`, with `state` typed. */
  getContext(): WorkflowContext<State>
}

/** Typed state for a workflow. `create` gets the argument of `workflow.createContext`, if any. */
export function createStatefulMiddleware<State = UntypedState, Input = void>(
  create?: (input: Input) => State,
): StatefulMiddleware<State> {
  return {
    withState: (workflow) => workflow.withState(create ?? (() => ({}) as State)),
    getContext,
  }
}

/** Returns `workflow` as it is, since every workflow has snapshots. */
export function withSnapshot<Same extends Workflow>(workflow: Same): Same {
  return workflow
}
