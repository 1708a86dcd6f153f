import { FlowhostError } from '../../core/error.ts'
import type { ChatStore, Tables } from '../../db/chat-store.ts'
import type { RatedMessage } from '../../db/feedback-table.ts'
import type { MessageRecord } from '../../db/message-table.ts'
import { withoutCitations } from '../../protocol/citation.ts'
import type { FeedbackRequest, RatedAnswer } from '../../protocol/people.ts'
import type { Access } from '../access.ts'
import { getMessageTextContent, ServerMessage } from '../authoring/server-message.ts'
import { citedFiles } from '../authoring/sources.ts'
import { type Caller, owned, userOf } from '../caller.ts'
import { maySee } from './audience.ts'

const longestText = 20_000

/** Ratings of answers. Rating one shows it, and its question, to the admins. */
export class Feedback {
  readonly #store: ChatStore
  readonly #access: Access

  constructor(store: ChatStore, access: Access) {
    this.#store = store
    this.#access = access
  }

  rate(
    caller: Caller,
    chatId: string,
    messageId: string,
    { rating, comment }: FeedbackRequest,
  ): Promise<void> {
    return this.#store.transaction(async ({ chats, messages, feedback }) => {
      owned(caller, await chats.get(chatId), 'chat')
      const message = await messages.get(chatId, messageId)
      if (message?.role !== 'assistant') {
        throw new FlowhostError(
          'not_found',
          `This chat has no answer ${JSON.stringify(messageId)}.`,
        )
      }
      const given = rating ? { rating, comment: comment || undefined } : undefined
      await messages.update(chatId, {
        ...message,
        metadata: { ...message.metadata, feedback: given },
      })
      await feedback.mark(chatId, messageId, given !== undefined)
    })
  }

  /** The latest first, as `admin` may see them. */
  async list(admin: Caller, page: { offset: number; limit: number }): Promise<RatedAnswer[]> {
    const answers: RatedAnswer[] = []
    for (const rated of await this.#store.use(({ feedback }) => feedback.list(page))) {
      // One at a time, so that a long list holds up no answer.
      const answer = await this.#store.use((tables) => this.#describe(tables, admin, rated))
      if (answer) answers.push(answer)
    }
    return answers
  }

  async #describe(
    tables: Tables,
    { user }: Caller,
    { owner, ...rated }: RatedMessage,
  ): Promise<RatedAnswer | undefined> {
    const answer = await tables.messages.get(rated.chatId, rated.messageId)
    if (!answer?.metadata.feedback) return undefined
    const { rating, comment } = answer.metadata.feedback
    const exchange = await exchangeOf(tables, rated.chatId, answer)
    const [workflow] = await tables.runs.workflowsOf([answer.metadata.runId ?? ''])
    const known = { ...rated, user: userOf(owner), workflow, rating }
    if (!(await maySee(tables, this.#access, user, exchange)))
      return { ...known, withheld: true, sources: [] }

    const textOf = (message: MessageRecord): string =>
      getMessageTextContent(message).slice(0, longestText).toWellFormed()
    const texts = { question: textOf(exchange[0]!), answer: withoutCitations(textOf(answer)) }
    return {
      ...known,
      withheld: false,
      comment,
      ...texts,
      sources: citedFiles(exchange.flatMap(({ parts }) => parts)),
    }
  }
}

/** From the question to `answer`, with any pauses and replies between them. */
async function exchangeOf(
  { messages }: Tables,
  chatId: string,
  answer: MessageRecord,
): Promise<MessageRecord[]> {
  const exchange = [answer]
  for (
    let first = answer;
    first.role !== 'user' || new ServerMessage(first).humanResponse.length > 0;
  ) {
    const parent = await messages.get(chatId, first.parentId ?? '')
    if (!parent) break
    exchange.unshift((first = parent))
  }
  return exchange
}
