import type { Approvers } from '../core/approvers.ts'
import { FlowhostError, isFlowhostError, messageOf } from '../core/error.ts'
import { isRecord } from '../core/json.ts'
import {
  defineEvent,
  type EventOptions,
  isEventType,
  type WorkflowEvent,
  type WorkflowEventData,
} from './event.ts'
import type { Question } from './host.ts'
import type { RunState } from './run-state.ts'
import { parseWith, type Schema, toJsonSchema } from './schema.ts'
import { isOverdue } from './waiting/open-wait.ts'
import type { Deadline } from './waiting/timing.ts'

/** The payload of a question. `T` is the data of its part, the part, or the whole payload. */
export type HumanInput<T = unknown> = [T] extends [{ type: string; response: WorkflowEvent }]
  ? T & Deadline
  : [T] extends [{ type: `data-${string}`; data: unknown }]
    ? T & { response: WorkflowEvent } & Deadline
    : { type: string; id?: string; data: T; response: WorkflowEvent } & Deadline

/** The payload of an answer. `T` is what the person sent, or else the whole payload. */
export type HumanResponse<T = unknown> = [T] extends [{ type: `${string}human_response` }]
  ? T
  : { type: 'data-human_response'; data: T }

/** A deadline given here holds for each question that gives none of its own. */
export interface HumanInputOptions extends Pick<EventOptions, 'name' | 'debugLabel'>, Deadline {}

export interface HumanResponseOptions<T> extends Pick<EventOptions, 'name' | 'debugLabel'> {
  /** Parses the answer. One that does not fit is refused, and the question stays open. */
  schema?: Schema<T>
  /** Throw to refuse the answer. `asked` is the `data` of the question. */
  check?(answer: T, asked: unknown): void | Promise<void>
  /** For approvals: the rules that whoever answers must pass. With none, the run's own user answers. */
  approvers?(asked: unknown): Approvers[]
}

export interface OpenQuestion extends Pick<Question, 'id' | 'part'> {
  response: WorkflowEvent
}

/** Makes a type of event that puts a question to a person. The reply arrives as its `response`. */
export function humanInputEvent<T = unknown>({
  timeoutMs,
  onTimeout,
  ...options
}: HumanInputOptions = {}): WorkflowEvent<HumanInput<T>> {
  const type = defineEvent<HumanInput<T>>({ ...options, asks: true })
  if (timeoutMs === undefined && onTimeout === undefined) return type
  // The deadline goes into each payload, where it is stored with a question that is yet to be sent.
  const make = type.with
  type.with = (data) =>
    make({
      ...data,
      timeoutMs: data.timeoutMs ?? timeoutMs,
      onTimeout: data.onTimeout ?? onTimeout,
    })
  return type
}

/** Makes a type of event that carries a person's answer. */
export function humanResponseEvent<T = unknown>({
  schema,
  check,
  ...options
}: HumanResponseOptions<T> = {}): WorkflowEvent<HumanResponse<T>> {
  async function readAnswer(answer: unknown, asked: unknown): Promise<T> {
    const parsed = schema
      ? parseWith(schema, answer, 'invalid_answer', 'The answer')
      : (answer as T)
    await check?.(parsed, asked)
    return parsed
  }
  return defineEvent({ ...options, readAnswer, inputSchema: schema })
}

/** Splits the payload of a question into the part to show and the type of its answer. */
export function readQuestion(payload: unknown): Omit<OpenQuestion, 'id'> {
  if (!isRecord(payload) || typeof payload.type !== 'string' || !isEventType(payload.response)) {
    throw new FlowhostError(
      'invalid_event',
      'A question needs { type, data, response }, where response comes from humanResponseEvent().',
    )
  }
  const { type, id, data, response } = payload
  return { part: typeof id === 'string' ? { type, id, data } : { type, data }, response }
}

export function describeQuestion(question: OpenQuestion): Question {
  const { id, part, response } = question
  const schema = toJsonSchema(response.traits.inputSchema)
  const isForOthers = approversOf(question).length > 0
  return { id, part, ...(schema && { schema }), ...(isForOthers && { forOthers: true }) }
}

export function approversOf({ part, response }: OpenQuestion): Approvers[] {
  return response.traits.approvers?.(part.data) ?? []
}

export function findQuestion(questions: readonly OpenQuestion[], id: string): OpenQuestion {
  const question = questions.find((open) => open.id === id)
  if (question) return question
  throw new FlowhostError('invalid_answer', `The run has no open question with the id "${id}".`)
}

/** For an answer that is given now, when the deadline may have passed before the run has woken. */
export function findAnswerable({ questions, waits }: RunState, id: string): OpenQuestion {
  const deadline = waits.find((wait) => wait.kind === 'deadline' && wait.questionId === id)
  if (!deadline || !isOverdue(deadline)) return findQuestion(questions, id)
  throw new FlowhostError('nothing_waiting', 'The time to answer this question is up.')
}

/** Checks an answer and wraps it in the event that its question waits for. */
export async function toResponse(
  { response, part }: OpenQuestion,
  answer: unknown,
): Promise<WorkflowEventData> {
  const { readAnswer } = response.traits
  try {
    const data = readAnswer ? await readAnswer(answer, part.data) : answer
    return response.with({ type: 'data-human_response', data })
  } catch (error) {
    if (isFlowhostError(error, 'invalid_answer')) throw error
    throw new FlowhostError('invalid_answer', messageOf(error), { cause: error })
  }
}
