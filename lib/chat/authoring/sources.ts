import { basename, isAbsolute, resolve } from 'node:path'
import { below } from '../../core/below.ts'
import { isRecord } from '../../core/json.ts'
import { fileUrl, projectPath, projectRoot } from '../../core/project-folders.ts'
import type { DataPart, MessagePart } from '../../protocol/message.ts'
import { isPart } from '../../protocol/part-types.ts'
import type { SourceNode, SourcesPartData } from '../../protocol/parts.ts'
import type { WorkflowEventData } from '../../workflow/index.ts'
import { sourceEvent } from './events.ts'

/** A retrieved passage. Nodes from any retriever will do. */
export interface RetrievedNode {
  node: { id_: string; text?: string; metadata?: Record<string, unknown> }
  score?: number | null
}

/** Lets the answer cite these nodes as `[citation:<id>]`. */
export function toSourceEvent(
  nodes: readonly RetrievedNode[] = [],
): WorkflowEventData<DataPart<'data-sources', SourcesPartData>> {
  return sourceEvent.with({ type: 'data-sources', data: { nodes: nodes.map(toSourceNode) } })
}

/** A node as the page shows it, with a link to its file if the server serves that. */
export function toSourceNode({ node, score }: RetrievedNode): SourceNode {
  const metadata = { ...node.metadata }
  const path = text(metadata.file_path)
  const served = path ? findServedFile(path) : undefined
  // An absolute path would tell every user how the server's disk is laid out.
  const filePath = served?.path ?? (isAbsolute(path) ? basename(path) : path)
  if (path) metadata.file_path = filePath
  return {
    id: node.id_,
    metadata,
    score: score ?? null,
    url: served?.url ?? text(metadata.url),
    text: node.text ?? '',
    fileName: text(metadata.file_name) || basename(path) || text(metadata.title),
    filePath,
  }
}

/** The files that an answer's parts cite, each by its path if it has one. */
export function citedFiles(parts: readonly MessagePart[]): string[] {
  const said = JSON.stringify(
    parts.map((part) =>
      isPart(part, 'artifact') ? Object(Object(part.data).data).content : part.text,
    ),
  )
  const nodes = parts.flatMap((part) =>
    isPart(part, 'sources') && isRecord(part.data) ? [part.data.nodes].flat().filter(isRecord) : [],
  )
  const cited = nodes.filter(({ id }) => said.includes(String(id)))
  return [
    ...new Set(cited.map(({ filePath, fileName }) => text(filePath) || text(fileName))),
  ].filter(Boolean)
}

function findServedFile(file: string): { path: string; url: string } | undefined {
  for (const folder of ['data', 'output'] as const) {
    const path = below(
      projectPath(folder),
      resolve(/* turbopackIgnore: true */ projectRoot(), file),
    )
    if (path !== undefined) return { path: `${folder}/${path}`, url: fileUrl(folder, path) }
  }
  return undefined
}

function text(value: unknown): string {
  return typeof value === 'string' ? value : ''
}
