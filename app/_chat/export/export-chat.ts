import { isRecord } from '../../../lib/core/json.ts'
import type { Chat } from '../../../lib/protocol/api.ts'
import { isArtifactPart, isEdit, unfinishedIn } from '../../../lib/protocol/artifact.ts'
import { withoutCitations, withoutPartialCitation } from '../../../lib/protocol/citation.ts'
import type { MessagePart, UIMessage } from '../../../lib/protocol/message.ts'
import type { SourceNode } from '../../../lib/protocol/parts.ts'
import { api } from '../api.ts'
import { type Artifact, readArtifact } from '../canvas/artifact.ts'
import { citedIds } from '../markdown/citations.ts'
import { numberedText } from '../markdown/numbered-text.ts'
import { sourcesOf, toSourceNode } from '../sources/source-nodes.ts'
import { t } from '../text/text.ts'
import { closeBlocks } from './close-blocks.ts'
import { download } from './download.ts'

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

function artifactText({ kind, title, text, language }: Artifact): string {
  if (kind !== 'document') return `### ${title}\n\n${fenced(text, language)}`
  const content = language === 'html' ? fenced(withoutCitations(text), language) : closed(text)
  return `### ${title}\n\n${content}`
}

function partText({ type, text, filename, data }: MessagePart): string[] {
  const fields = isRecord(data) ? data : {}
  if (type === 'text') return [closed(String(text))]
  if (type === 'file') return [t('Attached: {name}', { name: String(filename ?? t('File')) })]
  if (type === 'data-file')
    return [t('File: {name}', { name: String(fields.filename ?? t('File')) })]
  if (type === 'data-notice') return [closed(String(fields.text))]
  if (type === 'data-human_response')
    return [t('Answered: {reply}', { reply: JSON.stringify(data ?? null) })]
  return type === 'data-artifact' ? [artifactText(readArtifact(data))] : []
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
  const own = parts.filter(isArtifactPart).flatMap(({ data }) => readArtifact(data).sources)
  for (const source of own) {
    sources.set(source.id, toSourceNode({ ...sources.get(source.id), ...source }))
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
  const name = chat.title.replace(/[\\/:*?"<>|.\s]+/g, ' ').trim() || t('Chat')
  download(`${name}.md`, chatToMarkdown(chat))
}
