import { typeOf, type WorkflowEventData } from '../event.ts'
import { readQuestion } from '../question.ts'
import { change, type RunState } from '../run-state.ts'
import type { NewWait } from './open-wait.ts'
import { after, readDeadline } from './timing.ts'

// The part of the reducer that opens and closes questions and waits. It is as pure as the rest.

export function beginWait(state: RunState, wait: NewWait): RunState {
  const waited = state.waited + 1
  return change(state, { waited, waits: state.waits.concat([{ id: `wait-${waited}`, ...wait }]) })
}

export function ask(state: RunState, { data }: WorkflowEventData, now: number): RunState {
  const asked = state.asked + 1
  const question = { id: `question-${asked}`, ...readQuestion(data) }
  const next = change(state, { asked, questions: [...state.questions, question] })
  const { timeoutMs, onTimeout } = readDeadline(data)
  if (timeoutMs === undefined) return next
  return beginWait(next, {
    kind: 'deadline',
    questionId: question.id,
    label: question.part.type,
    dueAt: after(timeoutMs, now),
    onDue: onTimeout,
  })
}

/**
 * Closes the question or wait with this id. An event that names none, or that comes from a timer,
 * closes the oldest that waits for its type.
 */
export function settle(state: RunState, event: WorkflowEventData, id?: string): RunState {
  if (state.questions.length === 0 && state.waits.length === 0) return state
  if (id === undefined) {
    const oldest = typeOf(event).traits.external
      ? state.waits.find((wait) => wait.kind === 'event' && wait.type.include(event))
      : state.questions.find(({ response }) => response.include(event))
    return oldest ? settle(state, event, oldest.id) : state
  }

  // A question and its deadline close together.
  const position = state.waits.findIndex(
    (open) => (open.kind === 'deadline' && open.questionId === id) || open.id === id,
  )
  const wait = state.waits[position]
  const questionId = wait?.kind === 'deadline' ? wait.questionId : id
  const closed = change(state, {
    questions: state.questions.filter((question) => question.id !== questionId),
    waits: wait && state.waits.toSpliced(position, 1),
  })
  return wait?.kind === 'timer' ? settle(closed, event) : closed
}
