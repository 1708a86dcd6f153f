import { isRecord } from '../../../lib/core/json.ts'
import type { Chat } from '../../../lib/protocol/api.ts'
import type { MessagePart } from '../../../lib/protocol/message.ts'
import { api } from '../api.ts'
import { citedIds } from '../markdown/citations.ts'
import { numberedText } from '../markdown/numbered-text.ts'
import { sourcesOf } from '../sources/source-nodes.ts'

function fenced(code: string, language = ''): string {
  const runs = code.match(/`{3,}/g) ?? []
  const fence = '`'.repeat(runs.reduce((longest, run) => Math.max(longest, run.length + 1), 3))
  return `${fence}${language}\n${code}\n${fence}`
}

function artifactText(artifact: unknown): string {
  const data = isRecord(artifact) ? artifact.data : artifact
  if (isRecord(data) && typeof data.code === 'string') {
    return `### ${data.file_name}\n\n${fenced(data.code, String(data.language ?? ''))}`
  }
  if (isRecord(data) && typeof data.content === 'string') {
    const content = data.type === 'html' ? fenced(data.content, 'html') : data.content
    return `### ${data.title}\n\n${content}`
  }
  return fenced(JSON.stringify(data ?? null, null, 2), 'json')
}

function partText({ type, text, filename, data }: MessagePart): string[] {
  if (type === 'text') return [String(text)]
  if (type === 'file') return [`Attached: ${filename}`]
  if (type === 'data-file' && isRecord(data)) return [`File: ${data.filename}`]
  if (type === 'data-artifact') return [artifactText(data)]
  if (type === 'data-human_response') return [`Answered: ${JSON.stringify(data)}`]
  return []
}

/** The selected branch of a chat, with its artifacts and the sources that it cites. */
export function chatToMarkdown({ title, messages }: Pick<Chat, 'title' | 'messages'>): string {
  const nodes = messages.flatMap(({ parts }) => sourcesOf(parts))
  const sources = new Map(nodes.map((node) => [node.id, node]))
  const turns = messages.flatMap(({ role, parts }) => {
    const text = parts.flatMap(partText).join('\n\n')
    if (!text) return []
    if (role === 'user') return `## You\n\n${text}`
    const cited = citedIds(text).flatMap((id) => sources.get(id) ?? [])
    return `## Assistant\n\n${numberedText(text, cited)}`
  })
  return `${[`# ${title}`, ...turns].join('\n\n')}\n`
}

export async function exportChat(id: string): Promise<void> {
  const chat = await api.chat(id)
  const link = document.createElement('a')
  link.href = URL.createObjectURL(new Blob([chatToMarkdown(chat)], { type: 'text/markdown' }))
  link.download = `${chat.title.replace(/[\\/:*?"<>|.\s]+/g, ' ').trim() || 'Chat'}.md`
  link.click()
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000)
}
