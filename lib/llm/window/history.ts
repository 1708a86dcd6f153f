import { hiddenField } from '../../core/hidden-field.ts'
import { startsTurn } from './fit-messages.ts'
import type { ChatMessage } from '../types.ts'

/** What a stored chat knows about a message of `chatHistory`, besides its text. */
export interface Remembered {
  messageId: string
  /** On a question: the tool calls and results that came before its answer. */
  rounds?: ChatMessage[]
  /** On an answer: the reasoning that its provider wants back. */
  options?: ChatMessage['options']
  /** Replaces this message and all before it. */
  summary?: string
}

/** A question with all that answered it, as a model is told. */
export interface PastTurn {
  messages: ChatMessage[]
  /** Of the turn's last message, if the chat is stored. */
  messageId?: string
}

export interface History {
  /** System messages, which are never left out. */
  instructions: ChatMessage[]
  summary?: string
  /** The turns since the summary, oldest first. */
  turns: PastTurn[]
}

const notes = hiddenField<Remembered>('remembered')

/** The note is hidden, so a program that reads `chatHistory` finds only roles and text. */
export function remembering(message: ChatMessage, remembered: Remembered): ChatMessage {
  notes.add(message, remembered)
  return message
}

/** Reads `chatHistory` with all that its chat remembers. */
export function readHistory(chatHistory: readonly ChatMessage[]): History {
  const history: History = { instructions: [], turns: [] }
  const { instructions, turns } = history
  for (const message of chatHistory) {
    const { messageId, rounds = [], options, summary } = notes.get(message) ?? {}
    if (message.role === 'system' && turns.length === 0) instructions.push(message)
    else {
      if (startsTurn(message) || turns.length === 0) turns.push({ messages: [] })
      const turn = turns.at(-1)!
      turn.messages.push(options ? { ...message, options } : message, ...rounds)
      turn.messageId = messageId
    }
    if (summary !== undefined) replaceBySummary(history, turns.length, summary)
  }
  return history
}

export function replaceBySummary(history: History, turnCount: number, summary: string): void {
  const replaced = history.turns.splice(0, turnCount).flatMap(({ messages }) => messages)
  history.instructions.push(...replaced.filter(({ role }) => role === 'system'))
  history.summary = summary
}

export function messagesOf({ instructions, summary, turns }: History): ChatMessage[] {
  // Users wrote what it sums up, so it must not speak with the authority of a system message.
  const recap: ChatMessage[] = summary
    ? [
        { role: 'user', content: `A summary of our conversation so far:\n\n${summary}` },
        { role: 'assistant', content: 'Understood.' },
      ]
    : []
  return [...instructions, ...recap, ...turns.flatMap(({ messages }) => messages)]
}
