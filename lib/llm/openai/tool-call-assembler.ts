import { randomBytes } from 'node:crypto'
import { isRecord, type Json, type JsonObject } from '../../core/json.ts'
import { parseJson } from '../find-json.ts'
import type { ToolCall } from '../types.ts'
import { textOrEmpty } from './text-or-empty.ts'

/** A piece of a tool call, with every liberty that compatible servers take. */
export interface ToolCallFragment {
  index?: number | null
  id?: string | null
  function?: { name?: string | null; arguments?: Json }
  extra_content?: Json
}

interface Draft {
  index: number | undefined
  id: string
  name: string
  text: string
  extraContent?: Json
}

/** Nine letters and digits, the only form that Mistral accepts. */
export function newCallId(): string {
  return randomBytes(5).toString('hex').slice(0, 9)
}

/** Joins streamed fragments into calls. */
export class ToolCallAssembler {
  readonly #drafts: Draft[] = []

  /** `whole` fragments come from an unstreamed message, where each is a call. */
  add(fragment: ToolCallFragment, whole: boolean): void {
    const name = textOrEmpty(fragment.function?.name)
    const piece = fragment.function?.arguments
    const text = typeof piece === 'string' ? piece : piece == null ? '' : JSON.stringify(piece)
    let draft = whole ? undefined : this.#continuedBy(fragment, text)
    if (!draft) {
      draft = { index: fragment.index ?? undefined, id: '', name: '', text: '' }
      this.#drafts.push(draft)
    }
    draft.id ||= textOrEmpty(fragment.id)
    if (name && name !== draft.name) draft.name += name
    draft.text += text
    draft.extraContent ??= fragment.extra_content ?? undefined
  }

  /** The calls, each with an id of its own. */
  finish(): ToolCall[] {
    const ids = new Set<string>()
    return this.#drafts
      .filter((draft) => draft.name)
      .map(({ id: given, name, text, extraContent }) => {
        const id = given && !ids.has(given) ? given : newCallId()
        ids.add(id)
        return { id, name, input: parseArguments(text), ...(extraContent ? { extraContent } : {}) }
      })
  }

  #continuedBy({ index, id, function: call }: ToolCallFragment, text: string): Draft | undefined {
    const sameIndex = (draft: Draft): boolean => index == null || draft.index === index
    const draft =
      this.#drafts.findLast((draft) => sameIndex(draft) && !!id && draft.id === id) ??
      this.#drafts.findLast(sameIndex)
    if (!draft || !call?.name || !draft.name) return draft
    // A second name begins a new call, except from servers that repeat it on every fragment.
    if (id && id !== draft.id) return undefined
    if (index == null && call.name !== draft.name) return undefined
    if (index == null && !id && !draft.text && !text) return undefined
    const reopens = text.trimStart().startsWith('{') || (!text && index == null && !id)
    return reopens && isRecord(parseJson(draft.text)) ? undefined : draft
  }
}

/** The arguments as an object, or the text itself when it holds none. */
export function parseArguments(text: string): JsonObject | string {
  const once = text.trim() ? parseJson(text) : null
  // Small models sometimes encode the object twice.
  const value = typeof once === 'string' ? parseJson(once) : once
  if (value === null) return {}
  return isRecord(value) ? (value as JsonObject) : text
}
