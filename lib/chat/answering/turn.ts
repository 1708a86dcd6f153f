import { randomUUID } from 'node:crypto'
import type { Tables } from '../../db/chat-store.ts'
import type { MessageRecord } from '../../db/message-table.ts'
import type { RunOutline, RunRecord } from '../../db/run-record.ts'
import type { ChatRequest, IncomingMessage } from '../../protocol/chat-request.ts'
import type { UIMessage } from '../../protocol/message.ts'
import type { MessageMemory } from '../../protocol/record.ts'
import { firstSeqAfter } from '../../runs/log-reader.ts'
import type { Caller } from '../caller.ts'
import type { MessageTree } from '../conversations/message-tree.ts'
import type { Limits } from '../limits.ts'
import type { Hold } from '../memory-budget.ts'
import { withResultsAtCalls } from './past-rounds.ts'
import type { RunRequest } from './run-request.ts'

/** A request to answer a message. */
export interface Turn {
  caller: Caller
  chatId: string
  request: ChatRequest
  /** The message to answer. */
  message: IncomingMessage
  stored: RunRequest
  /** The instance that will work on the run. */
  holder: string
  limits: Limits
  hold: Hold
  /** What starts the run, if no person who follows it does. */
  origin?: string
}

/** What a run needs from its chat. */
export interface RunInput {
  conversation: UIMessage[]
  /** By message id. Only a run that starts from its beginning has them. */
  memories: ReadonlyMap<string, MessageMemory>
  uploadIds: string[]
  /** Why an upload cannot be searched, by its id. */
  uploadProblems?: ReadonlyMap<string, string>
  hasOtherBranches: boolean
  firstSeq: number
}

export interface Accepted extends RunInput {
  kind: 'new'
  run: RunRecord
  /** What a run that continues has stored. */
  values?: ReadonlyMap<string, string>
  /** What its answer starts as. Default: what a retry finds among `values`. */
  frames?: readonly string[]
  /** To be called once the transaction that accepted it has committed. */
  onCommit?(): void
}

export type Acceptance =
  | Accepted
  /** The same request came before, and its answer is being written or has been. */
  | { kind: 'running'; run: RunOutline }
  | { kind: 'answered'; answer: MessageRecord }

type RunStart = Pick<
  RunRecord,
  'chatId' | 'owner' | 'workflow' | 'holder' | 'parentId' | 'request' | 'origin'
>

export function newRun(start: RunStart): RunRecord {
  const now = Date.now()
  return {
    ...start,
    id: randomUUID(),
    answerId: randomUUID(),
    secret: randomUUID(),
    status: 'running',
    background: 0,
    epoch: 1,
    recoveries: 0,
    createdAt: now,
    updatedAt: now,
    error: null,
    stranded: null,
    questions: null,
    waits: null,
    replies: null,
    checkpoint: null,
    report: null,
    result: null,
  }
}

export async function inputFor(
  { uploads }: Tables,
  run: RunRecord,
  tree: MessageTree,
  conversation: UIMessage[],
): Promise<RunInput> {
  const isStarting = run.checkpoint === null
  const uploadIds = await uploads.idsIn(run.chatId)
  return {
    conversation,
    memories: isStarting
      ? withResultsAtCalls(conversation, await tree.memoriesOf(conversation))
      : new Map(),
    uploadIds,
    uploadProblems: uploadIds.length > 0 ? await uploads.problemsIn(run.chatId) : undefined,
    hasOtherBranches: tree.count > conversation.length,
    firstSeq: firstSeqAfter(tree.count - 1),
  }
}
