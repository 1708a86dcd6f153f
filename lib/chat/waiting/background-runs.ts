import { randomUUID } from 'node:crypto'
import { FlowhostError } from '../../core/error.ts'
import { isRecord } from '../../core/json.ts'
import { uuidOf } from '../../core/uuid-of.ts'
import type { Tables } from '../../db/chat-store.ts'
import type { ChatRequest } from '../../protocol/chat-request.ts'
import { acceptMessage } from '../answering/accept.ts'
import type { Acceptance, Turn } from '../answering/turn.ts'
import type { Answers } from '../answering/answers.ts'
import type { Runner, RunnerOptions } from '../answering/runner.ts'
import type { Caller } from '../caller.ts'
import type { Hold } from '../memory-budget.ts'

export interface BackgroundStart {
  /** `api`, or `schedule:` and a name. */
  origin: string
  hold: Hold
  /** Decides, in the transaction that stores the run, whether to store it. */
  gate(tables: Tables, accept: () => Promise<Acceptance>): Promise<Acceptance | undefined>
}

/** Starts runs that nobody follows. Each gets a chat of its own, where its owner can find it. */
export class BackgroundRuns {
  readonly #runner: Runner
  readonly #answers: Answers
  readonly #options: RunnerOptions

  constructor(runner: Runner, answers: Answers, options: RunnerOptions) {
    this.#runner = runner
    this.#answers = answers
    this.#options = options
  }

  /** The same caller with the same `key` gets the same run, for as long as its chat is kept. */
  async startOnce(
    caller: Caller,
    request: ChatRequest,
    { key = randomUUID(), hold }: { key?: string; hold: Hold },
  ): Promise<{ id: string; chatId: string }> {
    const chatId = uuidOf(JSON.stringify(['background', caller.owner, key]))
    // The message's id stands for the whole request, so that another one with this key shows.
    const messageId = uuidOf(JSON.stringify(request, withSortedKeys))
    const named = { ...request, id: chatId, message: { ...request.message!, id: messageId } }
    const id = await this.start(caller, named, {
      origin: 'api',
      hold,
      async gate({ chats, messages }, accept) {
        await chats.reserve(chatId)
        if (!(await chats.get(chatId)) || (await messages.get(chatId, messageId))) return accept()
        const message = 'This Idempotency-Key has been used for another request. Use a new one.'
        throw new FlowhostError('idempotency_key_reused', message)
      },
    })
    return { id: id!, chatId }
  }

  /** Gives the run's id, once it is stored. */
  start(caller: Caller, request: ChatRequest, start: BackgroundStart): Promise<string | undefined> {
    const { store, workflows } = this.#options
    const { origin, hold, gate } = start
    return this.#answers.accepting(async () => {
      const turn: Turn = { ...this.#answers.toTurn(caller, request, { hold }), origin }
      const choose = await workflows.chooser(request.workflow, caller.user)
      const accepted = await store.transaction((tables) =>
        gate(tables, () => acceptMessage(tables, turn, choose)),
      )
      if (accepted?.kind === 'new') this.#runner.start(accepted, hold)
      return accepted?.kind === 'answered' ? accepted.answer.metadata.runId : accepted?.run.id
    })
  }
}

function withSortedKeys(_key: string, value: unknown): unknown {
  if (!isRecord(value)) return value
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
}
