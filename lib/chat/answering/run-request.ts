import { copyOf } from '../../core/json.ts'
import { withLazyField } from '../../core/lazy-field.ts'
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

/**
 * A factory may change its messages, so it gets a copy, which takes the place of `input.conversation`.
 * That is made on first use: many factories never look, and a long chat takes time to copy.
 */
export function toChatBody(
  run: Pick<RunRecord, 'chatId'>,
  { body }: RunRequest,
  input: { conversation: UIMessage[] },
): ChatBody {
  return withLazyField({ ...body, id: run.chatId }, 'messages', () => {
    input.conversation = input.conversation.map(copyOfMessage)
    return input.conversation as ChatBody['messages']
  })
}

function copyOfMessage({ id, role, parts, metadata }: UIMessage): UIMessage {
  return { id, role, parts: parts.map(copyOf), metadata: copyOf(metadata) }
}
