import { randomBytes } from 'node:crypto'
import { isRecord, type JsonObject, parseJson } from '../core/json.ts'
import type { ChatMessage, ToolCall } from './types.ts'

/** Nine letters and digits, the only form that Mistral accepts. */
export function newCallId(): string {
  return randomBytes(5).toString('hex').slice(0, 9)
}

/** The arguments as an object, or the text itself when it holds none. */
export function parseArguments(text: string): JsonObject | string {
  const once = text.trim() ? parseJson(text) : null
  // Small models sometimes encode the object twice.
  const value = typeof once === 'string' ? parseJson(once) : once
  if (value === null) return {}
  return isRecord(value) ? (value as JsonObject) : text
}

/** Servers parse past arguments, and would refuse the whole request over broken ones. */
export function argumentsText({ input }: ToolCall): string {
  return typeof input === 'string' ? '{}' : JSON.stringify(input)
}

/** The message that tells a model the result of its call `id`. */
export function resultMessage(
  id: string,
  { result, isError }: { result: string; isError: boolean },
): ChatMessage {
  return { role: 'user', content: result, options: { toolResult: { id, result, isError } } }
}
