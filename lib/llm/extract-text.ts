import type { MessageContent } from './types.ts'

/** The text of a message's content, without its images. */
export function extractText(content: MessageContent | null | undefined): string {
  if (typeof content === 'string') return content
  return (content ?? []).flatMap((part) => (part.type === 'text' ? [part.text] : [])).join('\n\n')
}
