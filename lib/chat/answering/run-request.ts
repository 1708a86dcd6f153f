import type { RunRecord } from '../../db/run-record.ts'
import type { UIMessage } from '../../protocol/message.ts'
import type { ChatBody } from '../authoring/workflow-factory.ts'
import type { User } from '../caller.ts'

/** What is stored of a request until its run ends, so that the factory can be called again. */
export interface RunRequest {
  /** The body without its messages, which are stored in the chat. */
  body: Record<string, unknown>
  user: User | null
  suggest: boolean
}

export function requestOf(run: Pick<RunRecord, 'request'>): RunRequest {
  return run.request === null ? { body: {}, user: null, suggest: false } : JSON.parse(run.request)
}

export function toChatBody(
  run: Pick<RunRecord, 'chatId'>,
  { body }: RunRequest,
  messages: UIMessage[],
): ChatBody {
  return { ...body, id: run.chatId, messages: messages as ChatBody['messages'] }
}
