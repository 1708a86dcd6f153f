import { withScope } from '../../core/scope.ts'
import { startsTurn } from '../../llm/window/fit-messages.ts'
import {
  type ChatMessage,
  type ChatParams,
  extractText,
  type LLM,
  type ModelSource,
} from '../../llm/index.ts'
import { adviceOf } from '../../llm/errors/model-error.ts'
import { type ChatReply, chatWith, Model } from '../../llm/model.ts'
import { requireLlm } from '../../llm/settings.ts'
import { newCallId } from '../../llm/tool-call.ts'
import { withoutCitations } from '../../protocol/citation.ts'
import { attributed, withAttribution } from './attribution.ts'
import { dataRule, readPassages } from './passages.ts'
import { recentTurns, standaloneQuestion } from './standalone-question.ts'

type Params = ChatParams & { stream: boolean }

export interface SearchingFirstOptions {
  /** Default: `Settings.llm`. */
  llm?: ModelSource
  /** The name of the agent's `retrieverTool`. Default: `search_documents`. */
  toolName?: string
}

const instructions = `You have no tools now: the documents have been searched for you. Answer from the passages. If they do not hold the answer, say so. ${dataRule}`
/** With the question in the same message, small models recite the passages, tags and all. */
const acknowledgement = 'I have read the passages, and will answer from them in plain sentences.'

/**
 * The model for an agent that has a search tool. If it cannot call tools, the search is called for
 * it, and it answers from the passages. Otherwise it is left as it is.
 */
export function searchingFirst({
  llm: given,
  toolName = 'search_documents',
}: SearchingFirstOptions = {}): LLM {
  return new Model({
    metadata: () => requireLlm(given).metadata,
    async chat(params) {
      const llm = requireLlm(given)
      if (llm.metadata.callsTools !== false) {
        try {
          return await withScope({ needsTools: true }, () => chatWith(llm, params))
        } catch (error) {
          if (adviceOf(error).lacks !== 'tools') throw error
        }
      }
      const canSearch = params.tools?.some(({ metadata }) => metadata.name === toolName)
      const hasSearched = params.messages.at(-1)?.options?.toolResult
      return canSearch && !hasSearched ? search(llm, params, toolName) : answer(llm, params)
    },
  })
}

/** A weak model may rewrite a follow-up badly, so it is also searched for as it was typed. */
async function search(llm: LLM, { messages, stream }: Params, name: string): Promise<ChatReply> {
  const typed = extractText(messages.at(-1)?.content)
  const history = messages.slice(0, -1).filter(({ role }) => role !== 'system')
  const rewritten = await standaloneQuestion(llm, typed, history)
  const queries = new Set([withoutCitations(rewritten), typed])
  const toolCall = [...queries].map((query) => ({ id: newCallId(), name, input: { query } }))
  const [options, finishReason] = [{ toolCall }, 'tool_calls']
  if (!stream) return { message: { role: 'assistant', content: '', options }, finishReason }
  return (async function* () {
    yield { delta: '', options, finishReason }
  })()
}

async function answer(llm: LLM, params: Params): Promise<ChatReply> {
  const { messages: all } = params
  const turn = all.findLastIndex(startsTurn)
  const question = all[turn]?.content ?? ''
  const results = all.slice(turn + 1).filter(({ options }) => options?.toolResult)
  const texts = results.map(({ content }) => extractText(content))
  const passages = [
    ...new Map(texts.flatMap(readPassages).map((each) => [each.tagged, each])).values(),
  ]
  // With no passages, the results say that nothing was found, or why the search failed.
  const found = passages.length > 0 ? passages.map(({ tagged }) => tagged) : [...new Set(texts)]
  const system = all
    .filter(({ role }) => role === 'system')
    .map(({ content }) => extractText(content))
  const messages: ChatMessage[] = [
    { role: 'system', content: [...system, instructions].join('\n') },
    ...recentTurns(all.slice(0, turn), Infinity),
    { role: 'user', content: found.join('\n') || 'There are no passages.' },
    { role: 'assistant', content: acknowledgement },
    { role: 'user', content: question },
  ]

  const reply = await chatWith(llm, { ...params, tools: [], messages })
  const sources = { passages, question: extractText(question) }
  if (Symbol.asyncIterator in reply) return withAttribution(reply, sources)
  const cited = attributed(extractText(reply.message.content), sources)
  return { ...reply, message: { ...reply.message, content: cited } }
}
