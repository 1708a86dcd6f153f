import type { ZodType } from 'zod'
import { FlowhostError } from '../../core/error.ts'
import { promptBudget } from '../../llm/window/fit-messages.ts'
import type { LLM } from '../../llm/index.ts'
import { formatInstruction } from '../../llm/structured/structured-output.ts'
import { estimateTokens, takeTokens } from '../../llm/window/tokens.ts'

/** Roles, and the line breaks between the parts of a prompt. */
const framingTokens = 16

/** Less than this cannot hold a passage's label and a sentence. */
const smallestRoom = 96

/**
 * The tokens that are left for passages beside `prompt` and the answer.
 * `reserved` is for text that will be added later.
 */
export function roomBeside({ metadata }: LLM, prompt: string, reserved = 0): number {
  const room = promptBudget(metadata) - framingTokens - estimateTokens(prompt) - reserved
  if (room >= smallestRoom) return room
  throw new FlowhostError(
    'context_too_small',
    `The question leaves no room for passages in the ${metadata.contextWindow} tokens that ${metadata.model} can read. Shorten it, or use a model with a larger context window.`,
  )
}

/** What asking for structured output adds to a prompt. */
export function schemaTokens(schema: ZodType): number {
  return estimateTokens(formatInstruction(schema))
}

/** The longest start of `text` that fits, ending between words where it can. */
function headOf(text: string, maxTokens: number): string {
  // Any one character fits in four tokens, so splitting always gets on.
  const head = takeTokens(text, Math.max(4, Math.floor(maxTokens)))
  if (head.length === text.length) return text
  const lastBreak = Math.max(head.lastIndexOf(' '), head.lastIndexOf('\n'))
  return lastBreak > head.length / 2 ? head.slice(0, lastBreak + 1) : head
}

/** `text`, or its start and an ellipsis if it is longer than about `maxTokens`. */
export function clipToTokens(text: string, maxTokens: number): string {
  return estimateTokens(text) <= maxTokens ? text : `${headOf(text, maxTokens - 2)}…`
}

/** Pieces that each fit, and that join to give `text` again. */
export function splitToTokens(text: string, maxTokens: number): string[] {
  const pieces: string[] = []
  let rest = text
  do {
    const head = headOf(rest, maxTokens)
    pieces.push(head)
    rest = rest.slice(head.length)
  } while (rest)
  return pieces
}

/** Puts texts, in order, into as few groups of `maxTokens` as they allow. */
export function groupToTokens(texts: readonly string[], maxTokens: number): string[][] {
  const groups: string[][] = []
  let used = Infinity
  for (const text of texts) {
    const size = estimateTokens(text) + 1
    if (used + size > maxTokens) {
      groups.push([])
      used = 0
    }
    groups.at(-1)?.push(text)
    used += size
  }
  return groups
}
