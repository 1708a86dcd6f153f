import type { ChatMessage, ChatParams, ToolCall } from '../types.ts'

const tokensPerMessage = 4
const tokensPerImage = 1000

const asciiWeights = Uint8Array.from({ length: 0x80 }, (_, code) =>
  /[a-z ]/.test(String.fromCharCode(code)) ? 27 : 70,
)

/** Hundredths of a token, so that sums stay exact. */
function weightOf(code: number): number {
  if (code < 0x80) return asciiWeights[code]!
  return code < 0x800 ? 60 : 125
}

/** A quick guess at a text's tokens that needs no tokenizer, and errs high on prose and code. */
export function estimateTokens(text: string): number {
  let weight = 0
  for (let index = 0; index < text.length; index++) weight += weightOf(text.charCodeAt(index))
  return Math.ceil(weight / 100)
}

/** The longest start of `text` that is within `tokens`, cut between characters. */
export function takeTokens(text: string, tokens: number): string {
  let left = tokens * 100
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index)
    left -= weightOf(code)
    if (left >= 0) continue
    const splitsPair = code >= 0xdc00 && code <= 0xdfff
    return text.slice(0, Math.max(0, splitsPair ? index - 1 : index))
  }
  return text
}

const longText = 1000
/** An agent counts all its messages again before every call, and most of them are as they were. */
const counted = new WeakMap<object, { text: string; tokens: number }>()

/** `estimateTokens` for the text of a message or a part, which is its `holder`. */
export function estimateTokensIn(holder: object, text: string): number {
  if (text.length < longText) return estimateTokens(text)
  let known = counted.get(holder)
  if (known?.text !== text) counted.set(holder, (known = { text, tokens: estimateTokens(text) }))
  return known.tokens
}

const countedCalls = new WeakMap<readonly ToolCall[], number>()

/** Calls are what a model once wrote, and do not change. */
function estimateCallTokens(calls: readonly ToolCall[]): number {
  if (!countedCalls.has(calls)) countedCalls.set(calls, estimateTokens(JSON.stringify(calls)))
  return countedCalls.get(calls)!
}

export function estimateMessageTokens(messages: readonly ChatMessage[]): number {
  let tokens = 0
  for (const message of messages) {
    const { content, options } = message
    tokens += tokensPerMessage
    if (options?.toolCall) tokens += estimateCallTokens(options.toolCall)
    if (options?.reasoningContent) tokens += estimateTokensIn(options, options.reasoningContent)
    if (typeof content === 'string') {
      tokens += estimateTokensIn(message, content)
      continue
    }
    for (const part of content) {
      tokens += part.type === 'text' ? estimateTokensIn(part, part.text) : tokensPerImage
    }
  }
  return tokens
}

export function estimateToolTokens(tools: ChatParams['tools'] = []): number {
  return estimateTokens(JSON.stringify(tools.map(({ metadata }) => metadata)))
}

/** A count that no tokenizer falls below: most of a token for each word, or for each eight letters. */
export function fewestTokens(text: string): number {
  const words = text.match(/[\p{L}\p{N}]+/gu) ?? []
  return 0.8 * words.reduce((sum, { length }) => sum + Math.max(1, length / 8), 0)
}
