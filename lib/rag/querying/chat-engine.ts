import {
  type ChatMessage,
  extractText,
  type LLM,
  type ModelSource,
  type MessageContent,
} from '../../llm/index.ts'
import { condenseHistory } from '../../llm/window/condense-history.ts'
import { refitting } from '../../llm/window/refitting.ts'
import { requireLlm } from '../../llm/settings.ts'
import { estimateTokens } from '../../llm/window/tokens.ts'
import { answerWith, type EngineResponse, type EngineStream } from './engine-response.ts'
import { citationInstructions, passagesWithin } from './passages.ts'
import { type Retrieval, retrieveAndProcess } from './postprocessor.ts'
import { type QueryEngine, queryWith } from './query-engine.ts'
import { queryText } from './retriever.ts'
import { recentTurns, standaloneQuestion } from './standalone-question.ts'
import { roomBeside } from './token-budget.ts'

export interface ChatEngineParams {
  message: MessageContent
  /** Used for this message instead of the engine's own history, which it leaves alone. */
  chatHistory?: readonly ChatMessage[]
}

export interface ChatEngineBaseOptions {
  /** Default: `Settings.llm`. */
  llm?: ModelSource
  /** LlamaIndex's name for `llm`. */
  chatModel?: ModelSource
  /** The conversation so far. */
  chatHistory?: readonly ChatMessage[]
}

export interface ChatEngineTurn {
  llm: LLM
  message: MessageContent
  history: readonly ChatMessage[]
  stream: boolean
}

/** Answers messages and remembers each exchange that was completed. */
export abstract class BaseChatEngine {
  chatHistory: ChatMessage[]
  private readonly llm?: ModelSource

  constructor({ chatModel, llm = chatModel, chatHistory = [] }: ChatEngineBaseOptions) {
    this.llm = llm
    this.chatHistory = [...chatHistory]
  }

  chat(params: ChatEngineParams & { stream: true }): Promise<EngineStream>
  chat(params: ChatEngineParams & { stream?: false }): Promise<EngineResponse>
  async chat({
    message,
    chatHistory,
    stream = false,
  }: ChatEngineParams & { stream?: boolean }): Promise<EngineResponse | EngineStream> {
    const history = chatHistory ?? this.chatHistory
    const answer = await refitting(requireLlm(this.llm), (llm) =>
      this.answer({ llm, message, history, stream }),
    )
    if (chatHistory) return answer
    if (Symbol.asyncIterator in answer) return this.rememberStream(message, answer)
    this.remember(message, answer.response)
    return answer
  }

  reset(): void {
    this.chatHistory = []
  }

  protected abstract answer(turn: ChatEngineTurn): Promise<EngineResponse | EngineStream>

  private remember(message: MessageContent, answer: string): void {
    this.chatHistory.push(
      { role: 'user', content: message },
      { role: 'assistant', content: answer },
    )
  }

  private async *rememberStream(message: MessageContent, chunks: EngineStream): EngineStream {
    let answer = ''
    for await (const chunk of chunks) {
      answer = (chunk.retract ? '' : answer) + chunk.delta
      yield chunk
    }
    this.remember(message, answer)
  }
}

export interface ContextChatEngineOptions extends ChatEngineBaseOptions, Retrieval {
  systemPrompt?: string
}

/** Retrieves for each message as it was typed, and answers in one model call. */
export class ContextChatEngine extends BaseChatEngine {
  constructor(private readonly options: ContextChatEngineOptions) {
    super(options)
  }

  protected async answer({
    llm,
    message,
    history,
    stream,
  }: ChatEngineTurn): Promise<EngineResponse | EngineStream> {
    const question = queryText({ query: message })
    const nodes = await retrieveAndProcess(this.options, question)
    const role =
      this.options.systemPrompt ??
      'Answer from the passages and the conversation. If they do not hold the answer, say so.'
    const instructions = `${role}\n${citationInstructions}`

    const room = roomBeside(llm, instructions + question)
    const passages = passagesWithin(nodes, history.length > 0 ? (room * 2) / 3 : room)
    const lead = `${passages || 'No passage matches this message.'}\n\n`
    const left = room - estimateTokens(lead)
    const messages: ChatMessage[] = [
      { role: 'system', content: instructions },
      ...recentTurns(await condenseHistory(history, left, llm), left),
      {
        role: 'user',
        content:
          typeof message === 'string' ? lead + message : [{ type: 'text', text: lead }, ...message],
      },
    ]
    return answerWith(llm, messages, nodes, stream)
  }
}

/** Rewrites each follow-up as a question that stands alone, and puts that to a query engine. */
export class CondenseQuestionChatEngine extends BaseChatEngine {
  readonly queryEngine: QueryEngine

  constructor(options: ChatEngineBaseOptions & { queryEngine: QueryEngine }) {
    super(options)
    this.queryEngine = options.queryEngine
  }

  protected async answer({
    llm,
    message,
    history,
    stream,
  }: ChatEngineTurn): Promise<EngineResponse | EngineStream> {
    const query = await standaloneQuestion(llm, extractText(message), history)
    return queryWith(this.queryEngine, query, stream)
  }
}
