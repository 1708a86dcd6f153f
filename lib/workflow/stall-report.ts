import { FlowhostError } from '../core/error.ts'
import type { Blueprint } from './blueprint.ts'
import type { Collection } from './collection.ts'
import type { WorkflowEvent } from './event.ts'
import type { Execution } from './execution.ts'
import type { StepState } from './run-state.ts'

/** Says what a run that cannot go on was waiting for. */
export function describeStall(run: Execution): FlowhostError {
  const { blueprint, flow, attempts, strayReturns } = run
  const findings = new Set([
    ...flow.steps.flatMap((state, position) => unfilledBarriers(blueprint, position, state)),
    ...[...attempts].map(
      ({ step }) =>
        `The step "${step.name}" is waiting on the stream (if it has other work to wait for, give it a timeout).`,
    ),
    ...unhandledEvents(run),
    ...[...strayReturns].map((name) => `The step "${name}" returned a value that is not an event.`),
  ])
  const summary = 'The run stalled: no step can go on, and no stop event was sent.'
  return new FlowhostError('stalled', [summary, ...findings].join(' '))
}

function unfilledBarriers(blueprint: Blueprint, position: number, state: StepState): string[] {
  const { name, accepts } = blueprint.step(position)
  const quote = (type: WorkflowEvent): string => `"${blueprint.labelOf(type)}"`
  const findings: string[] = []
  if (state.slots.some(({ size }) => size > 0)) {
    const missing = accepts
      .filter((_, slot) => state.slots[slot]?.size === 0)
      .map(({ members }) => members.map(quote).join(' or '))
    findings.push(`The step "${name}" is waiting for ${missing.join(' and ')}.`)
  }
  if (state.collection.size > 0) {
    const missing = shortfall(state.collection).map(([type, n]) => `${n} more ${quote(type)}`)
    findings.push(`The step "${name}" is waiting to collect ${missing.join(' and ') || 'more'}.`)
  }
  return findings
}

function shortfall({ wanted, byType }: Collection): [type: WorkflowEvent, count: number][] {
  const counts = new Map<WorkflowEvent, number>()
  for (const type of wanted) {
    counts.set(type, (counts.get(type) ?? -(byType.get(type.traits.key)?.size ?? 0)) + 1)
  }
  return [...counts].filter(([, count]) => count > 0)
}

function unhandledEvents(run: Execution): string[] {
  const { blueprint } = run
  return run.path
    .senders()
    .filter(([type]) => !type.traits.streamOnly && !run.steers(type))
    .map(([type, step]) => {
      const origin = step === undefined ? '' : `, sent by "${blueprint.step(step).name}"`
      return `No step accepts "${blueprint.labelOf(type)}"${origin}.`
    })
}
