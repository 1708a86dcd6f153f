import {
  type ChatMessage,
  type RunHost,
  type Snapshot,
  startAgentEvent,
  type Workflow,
} from 'flowhost'
import { isRecord, type Json } from '../lib/core/json.ts'

export interface ChatRun {
  /** Undefined when the run paused for a question. */
  stop?: { result: string; object?: unknown }
  paused?: { snapshot: Snapshot; questionId: string }
  /** Taken at every checkpoint, and passed through JSON. */
  snapshots: Snapshot[]
  /** The text that was streamed. */
  text: string
  /** The `data` of each part of this type, updates included. */
  parts<Data = unknown>(type: string): Data[]
  ids(type: string): unknown[]
}

type Start = { userInput: string; chatHistory?: ChatMessage[] }
type Resume = { snapshot: Snapshot; answers?: Record<string, Json> }

/** Runs a chat workflow under a host, as the server does, until it stops or asks a question. */
export function runChat(workflow: Workflow, input: string | Start | Resume): Promise<ChatRun> {
  const sent: Record<string, unknown>[] = []
  const snapshots: Snapshot[] = []
  const stored = (snapshot: Snapshot): Snapshot => JSON.parse(JSON.stringify(snapshot))
  const ofType = (type: string) => sent.filter((part) => part.type === type)

  return new Promise((resolve, reject) => {
    const finish = (outcome: Pick<ChatRun, 'stop' | 'paused'>): void =>
      resolve({
        ...outcome,
        snapshots,
        text: sent.map(({ delta }) => delta ?? '').join(''),
        parts: <Data>(type: string) => ofType(type).map(({ data }) => data as Data),
        ids: (type) => ofType(type).map(({ id }) => id),
      })
    const host: RunHost = {
      onEvent: ({ data }) => void (isRecord(data) && sent.push(data)),
      onRetry() {},
      checkpoint: (take) => void snapshots.push(stored(take())),
      remember: async () => {},
      recall: () => undefined,
      pause(snapshot, [question]) {
        sent.push(question!.part)
        finish({ paused: { snapshot: stored(snapshot), questionId: question!.id } })
      },
    }
    const start = typeof input === 'string' ? { userInput: input } : input
    const run =
      'snapshot' in start
        ? workflow.resume(start.snapshot, { host, answers: start.answers })
        : workflow.run(startAgentEvent.with(start), { host })
    run.result.then((stop) => finish({ stop: stop as ChatRun['stop'] }), reject)
  })
}
