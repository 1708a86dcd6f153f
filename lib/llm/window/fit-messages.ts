import { estimateMessageTokens, estimateTokens, estimateTokensIn, takeTokens } from './tokens.ts'
import type { ChatMessage, LLM } from '../types.ts'

const shortestClip = 48
const manyTexts = 8

/** The tokens that a prompt may use, leaving the model room to answer. */
export function promptBudget({ contextWindow }: LLM['metadata']): number {
  return contextWindow - Math.min(Math.floor(contextWindow / 4), 8192)
}

/**
 * Makes a conversation fit `budget` tokens. Old turns go first, and whole, so no call loses its
 * result. System messages and the current turn always stay, with their longest texts clipped.
 */
export function fitMessages(messages: readonly ChatMessage[], budget: number): ChatMessage[] {
  const shorter = shorten(messages, budget)
  return clipLongest(shorter, ({ options }) => !options?.toolResult).messages
}

/** Whether size can still be why a prompt is refused, after it was made smaller once. */
export function isWorthHalving(tokens: number): boolean {
  return tokens > 2048
}

/** The part of `fitMessages` that leaves instructions and the user's latest words whole. */
export function withoutOldTurns(messages: readonly ChatMessage[], budget: number): ChatMessage[] {
  return shorten(messages, budget).messages
}

interface Fit {
  messages: ChatMessage[]
  /** How many tokens they are still over the budget. */
  excess: number
}

function shorten(messages: readonly ChatMessage[], budget: number): Fit {
  let excess = estimateMessageTokens(messages) - budget
  if (excess <= 0) return { messages: [...messages], excess }

  const currentTurn = messages.findLastIndex(startsTurn)
  let dropping = true
  const kept = messages.filter((message, index) => {
    if (index >= currentTurn || (excess <= 0 && startsTurn(message))) dropping = false
    if (!dropping || message.role === 'system') return true
    excess -= estimateMessageTokens([message])
    return false
  })

  return clipLongest({ messages: kept, excess }, ({ options }) => !!options?.toolResult)
}

export function startsTurn({ role, options }: ChatMessage): boolean {
  return role === 'user' && !options?.toolResult
}

/** Clips the texts of the `eligible` messages to one length that fits. */
function clipLongest(fit: Fit, eligible: (message: ChatMessage) => boolean): Fit {
  const { messages, excess } = fit
  if (excess <= 0) return fit
  const sizes = messages.filter(eligible).flatMap(textSizes)
  const cap = Math.max(capThatSaves(excess, sizes), shortestClip)
  return {
    messages: messages.map((message) => (eligible(message) ? clipMessage(message, cap) : message)),
    excess: sizes.reduce((left, size) => left - Math.max(0, size - cap), excess),
  }
}

function capThatSaves(tokens: number, sizes: number[]): number {
  const descending = sizes.toSorted((a, b) => b - a)
  let total = 0
  for (const [index, size] of descending.entries()) {
    total += size
    const cap = Math.floor((total - tokens) / (index + 1))
    if (cap >= (descending[index + 1] ?? 0)) return index < manyTexts ? cap : roundedDown(cap)
  }
  return 0
}

/**
 * An agent with many long results adds one at a time. A length that falls in steps keeps its prompt
 * the same for several calls, which the provider can then cache.
 */
function roundedDown(tokens: number): number {
  return tokens < 1 ? 0 : Math.floor(Math.SQRT2 ** Math.floor(2 * Math.log2(tokens)))
}

function textSizes(message: ChatMessage): number[] {
  const { content } = message
  if (typeof content === 'string') return [estimateTokensIn(message, content)]
  return content.flatMap((part) => (part.type === 'text' ? estimateTokensIn(part, part.text) : []))
}

function clipMessage(message: ChatMessage, tokens: number): ChatMessage {
  const { content, options } = message
  if (typeof content !== 'string') {
    const parts = content.map((part) =>
      part.type === 'text' ? { ...part, text: clippedText(part, part.text, tokens) } : part,
    )
    return { ...message, content: parts }
  }
  const text = clippedText(message, content, tokens)
  if (text === content) return message
  if (!options?.toolResult) return { ...message, content: text }
  const toolResult = { ...options.toolResult, result: text }
  return { ...message, content: text, options: { ...options, toolResult } }
}

const clips = new WeakMap<object, { text: string; tokens: number; clipped: string }>()

/** `holder` is the message or part that has the text. */
function clippedText(holder: object, text: string, tokens: number): string {
  if (estimateTokensIn(holder, text) <= tokens) return text
  let known = clips.get(holder)
  if (known?.text !== text || known.tokens !== tokens) {
    clips.set(holder, (known = { text, tokens, clipped: startAndEnd(text, tokens) }))
  }
  return known.clipped
}

/** The end is kept too, since a question often follows the text that was pasted. */
function startAndEnd(text: string, tokens: number): string {
  const marker = `\n[... clipped to fit the context; ${text.length} characters in all ...]\n`
  const end = text.slice(-Math.ceil(tokens / 4)).replace(/^[\udc00-\udfff]/, '')
  return takeTokens(text, tokens - estimateTokens(marker + end)) + marker + end
}
