import { clip } from '../../core/clip.ts'
import { FlowhostError } from '../../core/error.ts'
import type { ChatStore, Tables } from '../../db/chat-store.ts'
import type { RatedMessage } from '../../db/feedback-table.ts'
import { withoutCitations } from '../../protocol/citation.ts'
import type { UIMessage } from '../../protocol/message.ts'
import type { FeedbackRequest, RatedAnswer } from '../../protocol/people.ts'
import type { Access } from '../access.ts'
import { getMessageTextContent } from '../authoring/server-message.ts'
import { citedFiles } from '../authoring/sources.ts'
import { type Caller, owned } from '../caller.ts'
import { MessageTree } from '../conversations/message-tree.ts'
import type { Hold, MemoryBudget } from '../memory-budget.ts'
import { maySee } from './audience.ts'
import { type Page, type Rows, whoIs } from './oversight.ts'

const longestText = 20_000

/** Ratings of answers. Rating one shows it, and its question, to the admins. */
export class Feedback {
  readonly #store: ChatStore
  readonly #access: Access
  readonly #budget: MemoryBudget

  constructor(store: ChatStore, access: Access, budget: MemoryBudget) {
    this.#store = store
    this.#access = access
    this.#budget = budget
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
        throw new FlowhostError('not_found', 'This chat has no answer with that id.')
      }
      const given = rating ? { rating, comment: comment || undefined } : undefined
      const metadata = { ...message.metadata, feedback: given }
      await messages.update(chatId, { ...message, metadata })
      await feedback.mark(chatId, messageId, given !== undefined)
    })
  }

  /** The latest first, as `admin` may see them. */
  async list(admin: Caller, page: Page): Promise<Rows<RatedAnswer>> {
    const listed = await this.#store.use(({ feedback }) => feedback.list(page))
    const rows: RatedAnswer[] = []
    // One at a time, so that a long list holds up no answer, and one chat is in memory.
    for (const rated of listed) {
      const hold = this.#budget.hold()
      const answer = await this.#store
        .use((tables) => this.#describe(tables, admin, rated, hold))
        .finally(() => hold.release())
      if (answer) rows.push(answer)
    }
    return { rows, hasMore: listed.length === page.limit }
  }

  /** Gives nothing for what was deleted or taken back since it was listed. */
  async #describe(
    tables: Tables,
    { user }: Caller,
    { owner, ...rated }: RatedMessage,
    hold: Hold,
  ): Promise<RatedAnswer | undefined> {
    const tree = await MessageTree.open(tables.messages, rated.chatId, hold)
    const answer = await tree.find(rated.messageId)
    if (!answer?.metadata.feedback) return undefined
    const { rating, comment } = answer.metadata.feedback
    const [origin] = await tables.runs.originsOf([answer.metadata.runId ?? ''])
    const profiles = await tables.sessions.profilesOf([owner])
    const known = { ...rated, ...whoIs(owner, profiles), workflow: origin?.workflow, rating }

    // An answer may repeat what an earlier one read.
    const conversation = await tree.conversationTo(answer.id)
    if (!(await maySee(tables, this.#access, user, conversation))) {
      return { ...known, withheld: true, sources: [] }
    }
    const exchange = exchangeIn(conversation)
    return {
      ...known,
      withheld: false,
      comment,
      question: exchange.filter(({ role }) => role === 'user').map(textOf)[0],
      answer: withoutCitations(textOf(answer)),
      sources: citedFiles(exchange.flatMap(({ parts }) => parts)),
      groups: profiles.get(owner)?.groups,
    }
  }
}

/** The last answer, the earlier ones of its run, and the question that began that run. */
function exchangeIn(conversation: UIMessage[]): UIMessage[] {
  const last = conversation.at(-1)!
  const { runId } = last.metadata ?? {}
  const answers = runId ? conversation.filter(({ metadata }) => metadata?.runId === runId) : [last]
  // What comes late does not answer the message before it, which its owner has not offered.
  const question = answers[0]!.metadata?.late
    ? undefined
    : conversation[conversation.indexOf(answers[0]!) - 1]
  return question?.role === 'user' ? [question, ...answers] : answers
}

function textOf(message: Pick<UIMessage, 'parts'>): string {
  return clip(getMessageTextContent(message), longestText)
}
