import { randomUUID } from 'node:crypto'
import { getMessageTextContent } from '../chat/authoring/server-message.ts'
import type { Identity, User } from '../chat/caller.ts'
import { FlowhostError } from '../core/error.ts'
import type { AppScope } from '../core/scope.ts'
import type { Chat, Refusal } from '../protocol/api.ts'
import type { AnswerStatus, MessagePart, UIMessage } from '../protocol/message.ts'
import { isPart } from '../protocol/part-types.ts'
import type { AskedQuestion } from '../protocol/record.ts'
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
  /** The `data` of each part of one type, such as `sources` or `data-sources`. */
  data<Data = unknown>(type: string): Data[]
}

/** One chat. Each method resolves with the whole answer, and rejects if the message is refused. */
export interface TestChat {
  /** `body` is added to the request, such as `{ workflow: 'digest' }`. */
  send(message: string | MessagePart[], body?: object): Promise<TestAnswer>
  /** Answers a question: by default, the oldest that is open. */
  reply(data: unknown, question?: AskedQuestion): Promise<TestAnswer>
  /** Decides on the oldest tool call that waits for approval. */
  approve(editedArgs?: object): Promise<TestAnswer>
  deny(reason?: string): Promise<TestAnswer>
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
  return openTestChat({ ...settings, auth: user ? () => user : options.auth })
}

/** With `app`, the chat has that scope's models and index. */
export function openTestChat(given: ServerSettings, app?: AppScope): TestChat {
  const limits = { ...given.limits, drainMs: 0 }
  const settings = { ...given, limits, basePath: '', databaseUrl: '', retentionDays: undefined }
  const id = randomUUID()
  let opened: Promise<Application> | undefined
  let open: AskedQuestion[] = []

  async function call(path: string, body?: object): Promise<unknown> {
    const application = await (opened ??= createApplication(settings, { forTest: true, app }))
    const init = body && { method: 'POST', body: JSON.stringify(body) }
    const response = await application.fetch(new Request(`http://localhost${path}`, init))
    const json: unknown = await response.json()
    const { code, message } = (json as Partial<Refusal>).error ?? {}
    if (code && code !== 'run_failed') throw new FlowhostError(code, message ?? code)
    return json
  }

  const messages = async (): Promise<UIMessage[]> =>
    ((await call(`/api/chats/${id}`)) as Chat).messages

  const send: TestChat['send'] = async (content, body) => {
    await call('/api/chat', { ...body, id, message: { content }, stream: false })
    const answer = toAnswer((await messages()).at(-1)!)
    open = answer.questions
    return answer
  }

  const reply: TestChat['reply'] = (data, question = open[0]) =>
    send([{ type: 'data-human_response', id: question?.id, data }])

  async function decide(decision: object): Promise<TestAnswer> {
    const question = open.find((each) => isPart(each, 'tool_approval'))
    if (question) return reply({ toolCallId: question.partId, ...decision }, question)
    throw new FlowhostError('nothing_waiting', 'No tool call is waiting for approval.')
  }

  return {
    send,
    reply,
    messages,
    approve: (editedArgs) => decide({ approved: true, editedArgs }),
    deny: (reason) => decide({ approved: false, reason }),
    close: async () => (await opened)?.close(),
  }
}

function toAnswer(message: UIMessage): TestAnswer {
  const { parts, metadata: { status = 'completed', error, questions = [] } = {} } = message
  const data = <Data>(type: string): Data[] =>
    parts.flatMap((part) =>
      part.type === type.replace(/^(data-)?/, 'data-') ? [part.data as Data] : [],
    )
  return { text: getMessageTextContent(message), status, error, parts, questions, data }
}
