import { isRecord } from '../../../lib/core/json.ts'
import type { Chat } from '../../../lib/protocol/api.ts'
import { isEdit, unfinishedIn } from '../../../lib/protocol/artifact.ts'
import { withoutCitations, withoutPartialCitation } from '../../../lib/protocol/citation.ts'
import type { MessagePart, UIMessage } from '../../../lib/protocol/message.ts'
import type { SourceNode } from '../../../lib/protocol/parts.ts'
import { api } from '../api.ts'
import { citedIds } from '../markdown/citations.ts'
import { numberedText } from '../markdown/numbered-text.ts'
import { sourcesOf, toSourceNode } from '../sources/source-nodes.ts'
import { t } from '../text/text.ts'
import { closeBlocks } from './close-blocks.ts'

function fenced(code: string, language = ''): string {
  const runs = code.match(/`{3,}/g) ?? []
  const fence = '`'.repeat(runs.reduce((longest, run) => Math.max(longest, run.length + 1), 3))
  return `${fence}${language}\n${code}\n${fence}`
}

/** Text that may end anywhere, as something that the next turn can follow. */
function closed(text: string): string {
  const whole = /citation[^\n]*$/i.test(text) ? withoutPartialCitation(text) : text
  return closeBlocks(whole)
}

function artifactText(artifact: unknown): string {
  const data = isRecord(artifact) ? artifact.data : artifact
  if (isRecord(data) && typeof data.code === 'string') {
    return `### ${data.file_name}\n\n${fenced(data.code, String(data.language ?? ''))}`
  }
  if (isRecord(data) && typeof data.content === 'string') {
    const content =
      data.type === 'html' ? fenced(withoutCitations(data.content), 'html') : closed(data.content)
    return `### ${data.title}\n\n${content}`
  }
  return fenced(JSON.stringify(data ?? null, null, 2), 'json')
}

function partText({ type, text, filename, data }: MessagePart): string[] {
  const fields = isRecord(data) ? data : {}
  if (type === 'text') return [closed(String(text))]
  if (type === 'file') return [t('Attached: {name}', { name: String(filename) })]
  if (type === 'data-file') return [t('File: {name}', { name: String(fields.filename) })]
  if (type === 'data-notice') return [closed(String(fields.text))]
  if (type === 'data-human_response')
    return [t('Answered: {reply}', { reply: JSON.stringify(data ?? null) })]
  return type === 'data-artifact' ? [artifactText(data)] : []
}

/** A person's edit can be filed under two messages, and is shown under the later. */
function partsText(message: UIMessage, later: UIMessage[]): string[] {
  const unfinished = unfinishedIn(message)
  return message.parts.flatMap((part) => {
    const isRepeated = ({ parts }: UIMessage) => parts.some(({ id }) => id === part.id)
    if (isEdit(part) && later.some(isRepeated)) return []
    const mark = unfinished.includes(part) ? [`*${t('This version is unfinished.')}*`] : []
    return [...partText(part), ...mark]
  })
}

function endingOf({ metadata: { status, error } = {} }: UIMessage): string[] {
  if (status === 'cancelled') return [`*${t('This answer was stopped.')}*`]
  return status === 'failed' ? [`*${t('This answer failed.')}* ${closed(error ?? '')}`] : []
}

/** A document may bring the sources that it cites, or more about them. */
function sourcesIn(messages: UIMessage[]): Map<string, SourceNode> {
  const parts = messages.flatMap((message) => message.parts)
  const sources = new Map(sourcesOf(parts).map((node) => [node.id, node]))
  const own = parts.flatMap(({ type, data }) =>
    type === 'data-artifact' && isRecord(data) && isRecord(data.data) ? data.data.sources : [],
  )
  for (const source of own.filter(isRecord)) {
    const id = String(source.id)
    sources.set(id, toSourceNode({ ...sources.get(id), ...source }))
  }
  return sources
}

/** The selected branch of a chat, with its artifacts and the sources that it cites. */
export function chatToMarkdown({ title, messages }: Pick<Chat, 'title' | 'messages'>): string {
  const sources = sourcesIn(messages)
  const turns = messages.flatMap((message, index) => {
    const text = [...partsText(message, messages.slice(index + 1)), ...endingOf(message)]
      .filter(Boolean)
      .join('\n\n')
    if (!text) return []
    if (message.role === 'user') return `## ${t('You')}\n\n${text}`
    const cited = citedIds(text).flatMap((id) => sources.get(id) ?? [])
    return `## ${t('Assistant')}\n\n${numberedText(text, cited)}`
  })
  return `${[`# ${title}`, ...turns].join('\n\n')}\n`
}

export async function exportChat(id: string): Promise<void> {
  const chat = await api.chat(id)
  const link = document.createElement('a')
  link.href = URL.createObjectURL(new Blob([chatToMarkdown(chat)], { type: 'text/markdown' }))
  link.download = `${chat.title.replace(/[\\/:*?"<>|.\s]+/g, ' ').trim() || t('Chat')}.md`
  link.click()
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000)
}
