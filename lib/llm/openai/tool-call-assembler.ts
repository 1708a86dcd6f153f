import { isRecord, type Json, parseJson } from '../../core/json.ts'
import { newCallId, parseArguments } from '../tool-call.ts'
import type { ToolCall } from '../types.ts'
import { textOrEmpty } from './wire-values.ts'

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

/** Joins streamed fragments into calls. */
export class ToolCallAssembler {
  readonly #drafts: Draft[] = []

  /** `whole` fragments come from an unstreamed message, where each is a call. Returns its size. */
  add(fragment: ToolCallFragment, whole: boolean): number {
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
    return Buffer.byteLength(name + text)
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
