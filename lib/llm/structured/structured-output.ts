import type { ZodType } from 'zod'
import { FlowhostError, isFlowhostError } from '../../core/error.ts'
import { describeIssues } from '../../core/zod-issues.ts'
import { extractText } from '../extract-text.ts'
import { findJson } from './find-json.ts'
import { jsonSchemaOf } from './json-schema.ts'
import { requireLlm } from '../settings.ts'
import type { ChatMessage, LLM, ModelSource } from '../types.ts'

export interface StructuredOutputOptions<Output> {
  /** Default: `Settings.llm`. */
  llm?: ModelSource
  schema: ZodType<Output>
  messages: ChatMessage[]
  /** Replies to ask for before giving up. Default: 3. */
  maxAttempts?: number
  signal?: AbortSignal
}

/** Asks for data that fits `schema`. A reply that does not is sent back with what was wrong. */
export async function structuredOutput<Output>({
  llm,
  schema,
  messages,
  maxAttempts = 3,
  signal,
}: StructuredOutputOptions<Output>): Promise<Output> {
  const ask = askFor(requireLlm(llm), schema, signal)
  const conversation = withInstruction(messages, formatInstruction(schema))
  for (let attempt = 1; ; attempt++) {
    const reply = await ask(conversation)
    const reading = await readStructured(reply, schema)
    if ('value' in reading) return reading.value
    if (attempt >= maxAttempts) {
      throw new FlowhostError(
        'invalid_model_output',
        `The model gave no valid data in ${attempt} attempts (${reading.problem}). Simplify the schema or use a stronger model.`,
      )
    }
    conversation.push(
      { role: 'assistant', content: reply },
      { role: 'user', content: `That is not valid (${reading.problem}). Send the corrected JSON.` },
    )
  }
}

export async function readStructured<Output>(
  reply: string,
  schema: ZodType<Output>,
): Promise<{ value: Output } | { problem: string }> {
  const json = findJson(reply)
  if (json === undefined) return { problem: 'the reply is not JSON' }
  const parsed = await schema.safeParseAsync(json)
  return parsed.success ? { value: parsed.data } : { problem: describeIssues(parsed.error, 10) }
}

export function formatInstruction(schema: ZodType): string {
  return `Answer with JSON only, following this JSON Schema:\n${JSON.stringify(jsonSchemaOf(schema))}`
}

/** Adds to the opening system message, as many chat templates allow one at most. */
export function withInstruction(
  messages: readonly ChatMessage[],
  instruction: string,
): ChatMessage[] {
  const [first, ...rest] = messages
  if (first?.role !== 'system') return [{ role: 'system', content: instruction }, ...messages]
  return [{ role: 'system', content: `${extractText(first.content)}\n\n${instruction}` }, ...rest]
}

/** Uses the server's JSON mode until it refuses that; the prompt holds the schema too. */
function askFor(
  llm: LLM,
  schema: ZodType,
  signal?: AbortSignal,
): (messages: ChatMessage[]) => Promise<string> {
  let responseFormat = jsonSchemaOf(schema).type === 'object' ? schema : undefined
  return async function ask(messages) {
    try {
      const { message } = await llm.chat({ messages: [...messages], responseFormat, signal })
      return extractText(message.content)
    } catch (error) {
      if (!responseFormat || !isFlowhostError(error, 'model_rejected_request')) throw error
      responseFormat = undefined
      return ask(messages)
    }
  }
}
