import {
  type Artifact,
  callTools,
  type ChatMessage,
  FlowhostError,
  type LLM,
  type Tool,
} from 'flowhost'
import { streamArtifact } from './stream-artifact.ts'

export interface Revision {
  llm: LLM
  prompt: ChatMessage[]
  /** The tool that patches the draft. */
  edit: Tool
  draft: string
  /** Only a selected passage is to change. */
  isNarrow: boolean
  /** For a model that replies with the whole text after all. */
  toArtifact: (text: string, createdAt: number) => Artifact
}

const maxAttempts = 3
const shortDraft = 2000

/** Has the model patch a draft, and tells it of each patch that does not fit. */
export async function revise(revision: Revision): Promise<void> {
  const { llm, edit, draft, isNarrow, toArtifact } = revision
  const tools = llm.metadata.callsTools === false ? [] : [edit]
  const messages = [...revision.prompt]
  for (let attempt = 1; attempt <= maxAttempts; attempt++) {
    const chunks = await llm.chat({ messages: [...messages], tools, stream: true })
    const { text, options, finish } = await streamArtifact(chunks, toArtifact)
    const toolCalls = options?.toolCall ?? []
    messages.push({ role: 'assistant', content: text, options })

    if (toolCalls.length > 0) {
      const results = await callTools({ tools: [edit], toolCalls })
      if (!results.some((result) => result.options?.toolResult?.isError)) return
      messages.push(...results)
    } else if (isWholeText(text, draft, isNarrow || attempt > 1)) {
      return finish()
    } else {
      const content = `That is not the revision. Call ${edit.metadata.name} if you can, or reply with the whole text.`
      messages.push({ role: 'user', content })
    }
  }
  throw new FlowhostError(
    'edit_failed',
    'The model could not make its changes fit the text. Try again, or select the passage that you mean.',
  )
}

/** Models also reply with the changed passage alone or, after a refused patch, with an apology. */
function isWholeText(text: string, draft: string, mustResemble: boolean): boolean {
  if (draft.length >= shortDraft && text.length < draft.length / 2) return false
  if (!mustResemble) return true
  const words = draft.match(/[\p{L}\p{N}]+/gu) ?? []
  const kept = new Set(text.match(/[\p{L}\p{N}]+/gu))
  return words.filter((word) => kept.has(word)).length >= words.length / 2
}
