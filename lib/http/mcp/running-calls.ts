import { createHash, randomUUID } from 'node:crypto'
import type { Caller } from '../../chat/caller.ts'
import type { ChatService } from '../../chat/chat-service.ts'
import { isFlowhostError } from '../../core/error.ts'
import type { Call } from '../resource.ts'

export const sessionHeader = 'Mcp-Session-Id'

/**
 * Names a call in a way that its cancellation, which is a request of its own, can too. Clients all
 * count their requests from 0, so one that sends no session id cannot be told from the others.
 */
export function callKey({ request, caller }: Call, requestId: string | number): string {
  const session = request.headers.get(sessionHeader)
  if (!session) return randomUUID()
  const name = JSON.stringify([caller.owner, session, requestId])
  return `mcp-${createHash('sha256').update(name).digest('hex').slice(0, 32)}`
}

/** Finds the run behind a tool call: in this process by memory, elsewhere by its chat's id. */
export class RunningCalls {
  readonly #service: ChatService
  readonly #here = new Map<string, AbortController>()

  constructor(service: ChatService) {
    this.#service = service
  }

  /** Gives `action` a signal that `cancel` aborts. */
  async track<T>(key: string, action: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const controller = new AbortController()
    this.#here.set(key, controller)
    try {
      return await action(controller.signal)
    } finally {
      this.#here.delete(key)
    }
  }

  /** The id for a call's new chat. It is the key, unless the client has used that before. */
  async newChatId(caller: Caller, key: string): Promise<string> {
    return (await this.#service.chats.exists(caller, key)) ? randomUUID() : key
  }

  async cancel(caller: Caller, key: string): Promise<void> {
    const controller = this.#here.get(key)
    if (controller) controller.abort()
    else await this.#service.answers.cancel(caller, key).catch(ignoreMissing)
  }
}

function ignoreMissing(error: unknown): undefined {
  if (!isFlowhostError(error, 'not_found')) throw error
}
