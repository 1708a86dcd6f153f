import { logger } from '../../core/log.ts'
import { withScope } from '../../core/scope.ts'
import type { SpanRecord } from '../../core/span.ts'
import { withDeadline } from '../../core/with-deadline.ts'
import type { ChatStore } from '../../db/chat-store.ts'
import type { RunRecord } from '../../db/run-record.ts'
import { usageOf } from '../../db/usage-table.ts'
import { Settings } from '../../llm/settings.ts'
import type { LLM } from '../../llm/types.ts'
import type { UIMessage } from '../../protocol/message.ts'
import type { FinishedAnswer } from './answer-job.ts'
import { suggestQuestions } from './suggestions.ts'

const partType = 'data-suggested_questions'

interface Job {
  chatId: string
  controller: AbortController
  questions: Promise<string[]>
}

/**
 * Suggests next questions once an answer is stored. By then the run is over and the chat takes
 * new messages, so suggestions can neither delay an answer nor spoil it.
 */
export class Suggester {
  readonly #store: ChatStore
  readonly #timeoutMs: number
  /** By answer id. */
  readonly #jobs = new Map<string, Job>()

  constructor(store: ChatStore, timeoutMs: number) {
    this.#store = store
    this.#timeoutMs = timeoutMs
  }

  prepare(
    run: RunRecord,
    conversation: UIMessage[],
    finished: Promise<FinishedAnswer | undefined>,
  ): void {
    const { llm } = Settings
    if (!llm) return
    const controller = new AbortController()
    const questions = finished
      .then((answer) => this.#suggest(llm, run, conversation, answer, controller))
      .catch((err: unknown) => {
        if (!controller.signal.aborted) logger().warn({ runId: run.id, err }, 'No suggestions')
        return []
      })
      .finally(() => {
        if (this.#jobs.get(run.answerId) === job) this.#jobs.delete(run.answerId)
      })
    const job = { chatId: run.chatId, controller, questions }
    this.#jobs.set(run.answerId, job)
  }

  /** The suggestions for an answer, while they are still to come. Never rejects. */
  for(answerId: string): Promise<string[]> | undefined {
    return this.#jobs.get(answerId)?.questions
  }

  stop(chatId: string): void {
    for (const job of this.#jobs.values()) if (job.chatId === chatId) job.controller.abort()
  }

  close(): void {
    for (const job of this.#jobs.values()) job.controller.abort()
  }

  async #suggest(
    llm: LLM,
    run: RunRecord,
    conversation: UIMessage[],
    answer: FinishedAnswer | undefined,
    controller: AbortController,
  ): Promise<string[]> {
    if (answer?.status !== 'completed' || answer.parts.some(({ type }) => type === partType))
      return []
    const messages = [...conversation, { role: 'assistant' as const, parts: answer.parts }]
    const { chatId, answerId } = run
    const spans: SpanRecord[] = []
    const data = await withDeadline(controller, this.#timeoutMs, (signal) =>
      withScope({ onSpan: (span) => spans.push(span) }, () =>
        suggestQuestions(llm, messages, signal),
      ),
    )
    await this.#store.transaction(async (tables) => {
      await tables.usage.add(usageOf(run, spans))
      if (data.length === 0) return
      const message =
        (await tables.chats.get(chatId)) && (await tables.messages.get(chatId, answerId))
      message?.parts.push({ type: partType, data })
      if (message) await tables.messages.update(chatId, message)
    })
    return data
  }
}
