import { resultMessage } from '../tool-call.ts'
import { extractText } from '../extract-text.ts'
import { startsTurn } from '../window/fit-messages.ts'
import type { ChatMessage, MessageContent, MessageContentDetail, ToolCall } from '../types.ts'

const missingResult = 'This call was cancelled and has no result.'
const missingText = '(This message is empty.)'
const missingAnswer = '(No answer was given.)'

/**
 * A conversation that strict servers accept: user and assistant take turns, and every call has its
 * own id and exactly one result, right after it. Answers that failed or were stopped break both.
 */
export function repaired(messages: readonly ChatMessage[]): ChatMessage[] {
  return takingTurns(withResultsInPlace(messages)).map(withoutBlanks)
}

/** For a model that will not take the reasoning or signatures of another. */
export function withoutProviderData(messages: readonly ChatMessage[]): ChatMessage[] {
  return messages.map((message) => {
    if (!message.options) return message
    const { providerData, reasoningContent, ...options } = message.options
    options.toolCall &&= options.toolCall.map(({ id, name, input }) => ({ id, name, input }))
    return { ...message, options }
  })
}

/** For a model that wants reasoning on every answer, also on those that it did not write. */
export function withReasoningOnAll(messages: readonly ChatMessage[]): ChatMessage[] {
  return messages.map((message) => {
    const { role, options } = message
    if (role !== 'assistant' || options?.reasoningContent) return message
    return { ...message, options: { ...options, reasoningContent: ' ' } }
  })
}

/** For a server that cannot read half of an emoji, which is left where a tool cuts a text. */
export function withWholeCharacters(messages: readonly ChatMessage[]): ChatMessage[] {
  const mended = (part: MessageContentDetail): MessageContentDetail =>
    part.type === 'text' ? { ...part, text: part.text.toWellFormed() } : part
  return messages.map((message) => {
    const { content } = message
    if (extractText(content).isWellFormed()) return message
    const whole = typeof content === 'string' ? content.toWellFormed() : content.map(mended)
    return { ...message, content: whole }
  })
}

/** What any chat template can take: the user's words first, then text from each side in turn. */
export function inPlainTurns(messages: readonly ChatMessage[]): ChatMessage[] {
  const calls = new Map(
    messages.flatMap(({ options }) => options?.toolCall ?? []).map((call) => [call.id, call]),
  )
  const plain = messages.map(({ role, content, options }): ChatMessage => {
    const call = options?.toolResult && calls.get(options.toolResult.id)
    if (!call) return { role: role === 'assistant' ? role : 'user', content }
    const what = `${call.name} with ${JSON.stringify(call.input)}`
    return {
      role: 'user',
      content: `You used the tool ${what}. It returned:\n${extractText(content)}`,
    }
  })
  const turns = takingTurns(plain)
  return turns[0]?.role === 'assistant' ? [{ role: 'user', content: 'Hello.' }, ...turns] : turns
}

function withResultsInPlace(messages: readonly ChatMessage[]): ChatMessage[] {
  const placed: ChatMessage[] = []
  const usedIds = new Set<string>()
  const unanswered = new Map<string, ChatMessage[]>()

  const addCalls = (message: ChatMessage, calls: ToolCall[]): void => {
    const toolCall = calls.map((call) => ({ ...call, id: claimId(call.id, usedIds) }))
    placed.push({ ...message, role: 'assistant', options: { ...message.options, toolCall } })
    for (const { id } of calls) unanswered.set(id, [])
    for (const [index, { id }] of toolCall.entries()) {
      const slot = resultMessage(id, { result: missingResult, isError: true })
      unanswered.get(calls[index]!.id)?.push(slot)
      placed.push(slot)
    }
  }

  for (const message of messages) {
    const { toolCall, toolResult } = message.options ?? {}
    if (toolResult) {
      const text = extractText(message.content) || toolResult.result
      const slots = unanswered.get(toolResult.id)
      const slot = slots?.shift()
      const id = slot?.options?.toolResult?.id
      if (slot && id) Object.assign(slot, resultMessage(id, { ...toolResult, result: text }))
      else if (!slots) placed.push({ role: 'user', content: `A tool returned: ${text}` })
    } else if (toolCall?.length) addCalls(message, toolCall)
    else placed.push(message)
  }
  return placed
}

/** A replacement depends only on what came before, which keeps the server's prompt cache valid. */
function claimId(wanted: string, used: Set<string>): string {
  let id = wanted
  for (let count = used.size; !id || used.has(id); count++) {
    id = `call${String(count).padStart(5, '0')}`
  }
  used.add(id)
  return id
}

function takingTurns(messages: readonly ChatMessage[]): ChatMessage[] {
  const turns: ChatMessage[] = []
  for (const message of messages) {
    const { role, content, options } = message
    const last = turns.at(-1)
    const isSilent = !extractText(content).trim() && !options?.toolCall?.length
    if (role !== 'user' && isSilent) continue
    if (last?.role !== role || options?.toolResult) turns.push(message)
    else if (last.options?.toolResult)
      turns.push({ role: 'assistant', content: missingAnswer }, message)
    else turns[turns.length - 1] = { ...message, content: joined(last.content, content) }
  }
  return turns
}

/** Anthropic and Gemini refuse a blank message or part, however far back it is. */
function withoutBlanks(message: ChatMessage): ChatMessage {
  if (!startsTurn(message)) return message
  const parts = partsOf(message.content)
  const kept = parts.filter((part) => part.type !== 'text' || /\S/.test(part.text))
  if (kept.length === 0) return { ...message, content: missingText }
  return kept.length < parts.length ? { ...message, content: kept } : message
}

function joined(first: MessageContent, second: MessageContent): MessageContent {
  if (typeof first !== 'string' || typeof second !== 'string') {
    return [...partsOf(first), ...partsOf(second)]
  }
  return [first, second].filter(Boolean).join('\n\n')
}

export function partsOf(content: MessageContent): MessageContentDetail[] {
  if (typeof content !== 'string') return content
  return content ? [{ type: 'text', text: content }] : []
}
