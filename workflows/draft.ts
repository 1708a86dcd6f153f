import type { Artifact } from 'flowhost'
import { z } from 'zod'
import { unfencedCode, unfencedDocument } from './unfenced.ts'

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

/** An artifact with the name and the text of a draft, and all else as it was. */
export function withDraft(artifact: Artifact, { name, text }: Draft): Artifact {
  return artifact.type === 'code'
    ? { ...artifact, data: { ...artifact.data, file_name: name, code: text } }
    : { ...artifact, data: { ...artifact.data, title: name, content: text } }
}

/** The draft's text is a model's reply. A document keeps the sources of the version before it. */
export function artifactFrom(draft: Draft, createdAt: number, earlier?: Artifact): Artifact {
  const { type, name, text } = draft
  const language = draft.language.toLowerCase()
  if (type === 'code') {
    const isProse = ['markdown', 'md', 'mdx'].includes(language)
    const code = isProse ? unfencedDocument(text, 'markdown') : unfencedCode(text)
    return { type, created_at: createdAt, data: { file_name: name, language, code } }
  }
  const format = language === 'html' ? 'html' : 'markdown'
  const kept = earlier?.type === 'document' ? earlier.data : {}
  const content = unfencedDocument(text, format)
  return { type, created_at: createdAt, data: { ...kept, title: name, type: format, content } }
}
