import { isRecord } from '../../core/json.ts'
import type { DataPart } from '../../protocol/message.ts'
import { isPart, roleOf } from '../../protocol/part-types.ts'
import {
  codeArtifactSchema,
  filePartSchema,
  imagePartSchema,
  noticePartSchema,
} from '../../protocol/parts.ts'
import { CitationFilter } from './citation-filter.ts'
import { fenced, link, literal } from './markdown.ts'
import type { Sources } from './sources.ts'

/** Whether a part is something that the workflow made for the person. */
export function isResult(part: DataPart): boolean {
  return roleOf(part) === 'result'
}

/** Whether a part is of the workflow's own design, and meant for a custom component. */
export function isCustom(part: DataPart): boolean {
  return roleOf(part) === 'custom'
}

/** What the server had to tell the person, such as that an image was left out. */
export function noticeText(part: DataPart): string {
  const notice = isPart(part, 'notice') && noticePartSchema.safeParse(part.data).data
  return notice ? `*${literal(notice.text)}*` : ''
}

/** The nodes that a part offers for citing. */
export function nodesIn({ type, data }: DataPart): unknown {
  if (!isRecord(data)) return undefined
  if (type === 'data-sources') return data.nodes
  return type === 'data-artifact' && isRecord(data.data) ? data.data.sources : undefined
}

export function asJson(part: DataPart): string {
  const name = literal(part.type.slice('data-'.length))
  return `**${name}**\n\n${fenced(JSON.stringify(part.data, null, 2), 'json')}`
}

/** A part as Markdown. One that has no known shape is shown as JSON, so that nothing is lost. */
export function partText(part: DataPart, sources: Sources, baseUrl: string): string {
  if (part.type === 'data-file') {
    const file = filePartSchema.partial({ mediaType: true }).safeParse(part.data).data
    if (file) return `File: ${link(file.filename, file.url, baseUrl)}`
  }
  if (part.type === 'data-image') {
    const image = imagePartSchema.safeParse(part.data).data
    const shown = image && link(image.alt || 'Image', image.url, baseUrl)
    if (shown?.startsWith('[')) return `!${shown}`
  }
  return (part.type === 'data-artifact' && artifactText(part.data, sources)) || asJson(part)
}

function artifactText(artifact: unknown, sources: Sources): string | undefined {
  const code = codeArtifactSchema.safeParse(artifact).data?.data
  if (code) return `**${literal(code.file_name)}**\n\n${fenced(code.code, code.language)}`
  if (!isRecord(artifact) || artifact.type !== 'document' || !isRecord(artifact.data)) return

  const { title, content, type } = artifact.data
  if (typeof content !== 'string') return
  const filter = new CitationFilter(sources)
  const text = filter.write(content) + filter.end()
  return `**${literal(String(title))}**\n\n${type === 'html' ? fenced(text, 'html') : text}`
}
