import { isRecord } from '../../../lib/core/json.ts'
import type { MessagePart } from '../../../lib/protocol/message.ts'
import type { SourceNode } from '../../../lib/protocol/parts.ts'
import { t } from '../text/text.ts'

/** A document may name a source by little more than its id. */
export type SourceReference = Partial<SourceNode> & { id: string }

const stringOr = (value: unknown, fallback = ''): string =>
  typeof value === 'string' && value !== '' ? value : fallback

/** Fills in what a workflow left out of a source that it wrote by hand. */
export function toSourceNode(node: Record<string, unknown>): SourceNode {
  const metadata = isRecord(node.metadata) ? node.metadata : {}
  const url = stringOr(node.url)
  return {
    id: String(node.id),
    metadata,
    score: typeof node.score === 'number' ? node.score : null,
    url,
    text: stringOr(node.text),
    fileName: stringOr(node.fileName, stringOr(metadata.file_name, stringOr(metadata.title, url))),
    filePath: stringOr(node.filePath),
  }
}

const nodesByData = new WeakMap<object, SourceNode[]>()

/** The sources that these parts carry. A part gives the same node objects every time. */
export function sourcesOf(parts: MessagePart[]): SourceNode[] {
  return parts.flatMap(({ type, data }) => {
    if (type !== 'data-sources' || !isRecord(data) || !Array.isArray(data.nodes)) return []
    const nodes = nodesByData.get(data) ?? data.nodes.filter(isRecord).map(toSourceNode)
    nodesByData.set(data, nodes)
    return nodes
  })
}

export function sourceName(node: SourceNode): string {
  return node.fileName || t('Untitled source')
}

export function citationLabel(node: SourceNode, number: number): string {
  return t('Source {number}: {name}', { number, name: sourceName(node) })
}

/** Where in its file a passage is, such as "Page 3". */
export function sourceLocation({ metadata }: Pick<SourceNode, 'metadata'>): string {
  const { page_number, slide_number, sheet, row_start, row_end, heading_path } = metadata
  const [first, last] = [String(row_start), String(row_end)]
  const isOneRow = row_end === undefined || row_end === row_start
  const heading = stringOr(heading_path).split(' > ').at(-1)
  return [
    page_number && t('Page {number}', { number: String(page_number) }),
    slide_number && t('Slide {number}', { number: String(slide_number) }),
    sheet,
    row_start &&
      (isOneRow ? t('Row {number}', { number: first }) : t('Rows {first}–{last}', { first, last })),
    heading,
    metadata.calculation === true && t('Calculation'),
  ]
    .filter(Boolean)
    .join(' · ')
}
