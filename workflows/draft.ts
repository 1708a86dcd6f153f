import type { Artifact } from 'flowhost'
import { z } from 'zod'

/** One shape for both kinds of artifact. */
export const draftSchema = z.object({
  type: z.enum(['document', 'code']),
  name: z.string().describe("A document's title, or a file name for code"),
  language: z.string().describe('"markdown" or "html" for a document, or the programming language'),
  text: z.string(),
})

export type Draft = z.infer<typeof draftSchema>

export function draftOf({ type, data }: Artifact): Draft {
  return type === 'code'
    ? { type, name: data.file_name, language: data.language, text: data.code }
    : { type, name: data.title, language: data.type, text: data.content }
}

export function artifactFrom(draft: Draft, createdAt: number): Artifact {
  const { type, name } = draft
  const language = draft.language.toLowerCase()
  if (type === 'code') {
    const code = unfenced(draft.text, /^\s*(`{3,})[^\n`]*\n/)
    return { type, created_at: createdAt, data: { file_name: name, language, code } }
  }
  // A document may really begin with a block of code, so only its own format's fence is removed.
  const content = unfenced(draft.text, /^\s*(`{3,})(?:markdown|md|html) *\n/i)
  const format = language === 'html' ? 'html' : 'markdown'
  return { type, created_at: createdAt, data: { title: name, type: format, content } }
}

/** Models fence their whole reply however they are asked. While it streams, the fence is still open. */
function unfenced(text: string, opening: RegExp): string {
  const [line, fence] = opening.exec(text) ?? []
  if (!line) return text
  const lines = text.slice(line.length).split('\n')
  const last = lines.findLastIndex((candidate) => candidate.trimEnd() === fence)
  const fences = lines.filter((candidate) => candidate.startsWith(`${fence}`)).length
  // An even number are all pairs inside the text, and none of them closes it.
  return (last >= 0 && fences % 2 === 1 ? lines.slice(0, last) : lines).join('\n')
}
