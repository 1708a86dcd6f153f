import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { getMessageTextContent } from '../chat/authoring/server-message.ts'
import type { Identity, User } from '../chat/caller.ts'
import { FlowhostError } from '../core/error.ts'
import type { AppScope } from '../core/scope.ts'
import type { Chat, Refusal } from '../protocol/api.ts'
import type { AnswerStatus, MessagePart, UIMessage } from '../protocol/message.ts'
import { isPart } from '../protocol/part-types.ts'
import type { AskedQuestion } from '../protocol/record.ts'
import type { Approval, ChatWait, Decision } from '../protocol/waiting.ts'
import { type Application, createApplication } from '../server/application.ts'
import type { ChatServerOptions } from '../server/options.ts'
import { parseOptions, type ServerSettings } from '../server/settings.ts'

export interface TestChatOptions<Person extends Identity = User> extends ChatServerOptions<Person> {
  /** Who is chatting, as `auth` would give them. */
  user?: Person
}

export interface TestAnswer {
  text: string
  status: AnswerStatus
  /** Why it failed. Unlike a server, a test is told the cause of every error. */
  error?: string
  parts: MessagePart[]
  /** What it waits for, oldest first. */
  questions: AskedQuestion[]
  /** What it waits for besides a reply: timers, outside events and other people's approvals. */
  waits: ChatWait[]
  /** The `data` of each part of one type, such as `sources` or `data-sources`. */
  data<Data = unknown>(type: string): Data[]
}

/** One chat. Each method resolves with the whole answer, and rejects if the message is refused. */
export interface TestChat {
  /** `body` is added to the request, such as `{ workflow: 'digest' }`. */
  send(message: string | MessagePart[], body?: object): Promise<TestAnswer>
  /** Answers a question: by default, the oldest that is open. */
  reply(data: unknown, question?: AskedQuestion): Promise<TestAnswer>
  /** Decides on the oldest tool call that waits for approval. With `as`, another user does. */
  approve(editedArgs?: object, options?: { as?: User }): Promise<TestAnswer>
  deny(reason?: string, options?: { as?: User }): Promise<TestAnswer>
  /** Sends an outside event to the URL that `listenFor` gave. */
  deliver(url: string, payload: unknown): Promise<TestAnswer>
  /** The answer with which the run goes on after a timer. It rejects after `timeoutMs`, by default 10 s. */
  outcome(timeoutMs?: number): Promise<TestAnswer>
  messages(): Promise<UIMessage[]>
  close(): Promise<void>
}

/**
 * Talks to a workflow as a server would, with chats and the index in memory. It opens no port and
 * writes no file. Search is by keyword unless it is given an `embedModel`.
 */
export function testChat<Person extends Identity = User>({
  user,
  ...options
}: TestChatOptions<Person>): TestChat {
  const settings = parseOptions({ embedModel: null, ...options })
  // Never the sign-in that the environment names.
  return openTestChat({ ...settings, auth: options.auth }, user)
}

/** With `app`, the chat has that scope's models and index. */
export function openTestChat(given: ServerSettings, user?: User, app?: AppScope): TestChat {
  const others = new WeakMap<Request, User>()
  const settings: ServerSettings = {
    ...given,
    auth: user ? (request) => others.get(request) ?? user : given.auth,
    limits: { ...given.limits, drainMs: 0 },
    basePath: '',
    databaseUrl: '',
    retentionDays: undefined,
  }
  const id = randomUUID()
  let opened: Promise<Application> | undefined
  let latest: UIMessage | undefined

  async function call<Result>(path: string, body?: unknown, as?: User): Promise<Result> {
    const application = await (opened ??= createApplication(settings, { forTest: true, app }))
    const init = body === undefined ? undefined : { method: 'POST', body: JSON.stringify(body) }
    const request = new Request(new URL(path, 'http://localhost'), init)
    if (as) others.set(request, as)
    const json = await (await application.fetch(request)).json()
    const { code, message } = (json as Partial<Refusal>).error ?? {}
    if (code && code !== 'run_failed') throw new FlowhostError(code, message ?? code)
    return json
  }

  const messages = async (): Promise<UIMessage[]> => (await call<Chat>(`/api/chats/${id}`)).messages
  const open = (): AskedQuestion[] =>
    latest?.metadata?.questions?.filter(({ forOthers }) => !forOthers) ?? []

  const send: TestChat['send'] = async (content, body) => {
    await call('/api/chat', { ...body, id, message: { content }, stream: false })
    return toAnswer((latest = (await messages()).at(-1)!))
  }

  const reply: TestChat['reply'] = (data, question = open()[0]) =>
    send([{ type: 'data-human_response', id: question?.id, data }])

  async function outcome(timeoutMs = 10_000): Promise<TestAnswer> {
    // Not `Date`, which a test may have stopped.
    for (const end = performance.now() + timeoutMs; performance.now() < end; await sleep(20)) {
      const all = await messages()
      const after = all.slice(all.findIndex((message) => message.id === latest?.id) + 1)
      const late = after.find(({ metadata }) => metadata?.late)
      if (late) return toAnswer((latest = late))
    }
    throw new FlowhostError('timeout', `No run of this chat went on within ${timeoutMs} ms.`)
  }

  async function decide(decision: Decision, as: User | undefined): Promise<TestAnswer> {
    if (as && !user) {
      throw new FlowhostError(
        'invalid_option',
        'To decide as someone else, give testChat() a "user".',
      )
    }
    const question = open().find((each) => isPart(each, 'tool_approval'))
    if (question && !as) return reply({ toolCallId: question.partId, ...decision }, question)
    const [approval] = (await call<{ approvals: Approval[] }>('/api/approvals', undefined, as))
      .approvals
    if (approval) return call(`/api/approvals/${approval.id}`, decision, as).then(() => outcome())
    throw new FlowhostError('nothing_waiting', "No tool call is waiting for this user's approval.")
  }

  return {
    send,
    reply,
    messages,
    approve: (editedArgs, { as } = {}) => decide({ approved: true, editedArgs }, as),
    deny: (reason, { as } = {}) => decide({ approved: false, reason }, as),
    deliver: (url, payload) => call(url, payload).then(() => outcome()),
    outcome,
    async close() {
      const application = await opened
      // The files that its workflow saved go with it.
      await application?.fetch(
        new Request(`http://localhost/api/chats/${id}`, { method: 'DELETE' }),
      )
      await application?.close()
    },
  }
}

function toAnswer(message: UIMessage): TestAnswer {
  const { parts, metadata: { status = 'completed', error, questions = [], waits = [] } = {} } =
    message
  const data = <Data>(type: string): Data[] =>
    parts.flatMap((part) =>
      part.type === type.replace(/^(data-)?/, 'data-') ? [part.data as Data] : [],
    )
  return { text: getMessageTextContent(message), status, error, parts, questions, waits, data }
}
