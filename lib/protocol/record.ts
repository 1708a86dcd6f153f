// The record of a conversation: what was asked and what was done, apart from how it is displayed.
// The page's forms and a model's history are both derived from it. The page imports this file, so
// it holds no zod.
import type { Json, JsonObject } from '../core/json.ts'
import type { Person } from './waiting.ts'

/** A question that a run has put to a person, as `metadata.questions` lists it. */
export interface AskedQuestion {
  /** No other question of the chat has it, on any branch. */
  id: string
  /** The type and the id of the part that shows it. */
  type: string
  partId?: string
  /** The JSON Schema that a reply must fit. */
  schema?: JsonObject
  /** It is an approval that only someone else can give. */
  forOthers?: true
  /** Set once it has been answered. */
  reply?: Reply
  /** Set when it can get no reply: its time is up, or its run has ended or cannot go on. */
  closed?: true
}

/** All but `data` is set only where someone else decided. */
export interface Reply {
  data: Json
  by?: Person
  at?: number
  /** What was asked for, before any edit. */
  proposedArgs?: Json
}

export function isOpen({ reply, closed }: AskedQuestion): boolean {
  return !reply && !closed
}

/** A tool call as a model wrote it, with anything else that its provider wants back. */
export type RecordedCall = { id: string; name: string; input: JsonObject | string } & JsonObject

/** What an agent did for one answer, in order. `toolId` names a call within its chat. */
export type TranscriptEntry =
  /** One turn of the model. `extras` holds the reasoning and signatures that go back with it. */
  | { kind: 'turn'; calls: { toolId: string; call: RecordedCall }[]; extras: JsonObject }
  /** `input` is what the tool ran with, which a person may have edited. */
  | {
      kind: 'result'
      toolId: string
      name: string
      input: JsonObject
      result: string
      isError: boolean
    }

/** What the server keeps beside a message for the models of later turns. No client is sent it. */
export interface MessageMemory {
  transcript?: TranscriptEntry[]
  /** Replaces this message and all before it, once they no longer fit a model's window. */
  summary?: string
}

/**
 * The part that shows each of `questions`, which one answer has asked. Those without a part id
 * are the last such parts of their type, in order, since questions are written when a run pauses.
 */
export function partsAsking<Part extends { type: string; id?: unknown }>(
  parts: readonly Part[],
  questions: readonly AskedQuestion[],
): Map<Part, AskedQuestion> {
  const found = new Map<Part, AskedQuestion>()
  for (const question of questions.toReversed()) {
    const part = parts.findLast(
      (each) => each.type === question.type && each.id === question.partId && !found.has(each),
    )
    if (part) found.set(part, question)
  }
  return found
}
