import { randomBytes } from 'node:crypto'
import {
  type Artifact,
  type FilePartData,
  type NodeWithScore,
  saveChatFile,
  type TextNode,
  toSourceEvent,
} from 'flowhost'
import { inertText } from './quoting/inert-text.ts'
import { placeOf, quote } from './quoting/quote.ts'

export interface Digest {
  topic: string
  nodes: NodeWithScore[]
  filename: string
}

/** Outside a chat the file goes to `output/`, where the name must be new and hard to guess. */
export function fileNameFor(topic: string): string {
  const words =
    topic
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? []
  const stem = ['digest', ...words].join('-').slice(0, 40).replace(/-$/, '')
  return `${stem}-${randomBytes(8).toString('hex')}.md`
}

/** In the canvas, citations open their passage. */
export function digestArtifact(digest: Digest): Artifact {
  const content = toMarkdown(digest, (node) => `${placeOf(node)} [citation:${node.id_}]`)
  const sources = toSourceEvent(digest.nodes).data.data.nodes
  const data = { title: titleOf(digest), type: 'markdown' as const, content, sources }
  return { type: 'document', created_at: Date.now(), data }
}

/** The file is read outside the chat, where only the name of a source means anything. */
export function saveDigest(digest: Digest): Promise<FilePartData> {
  return saveChatFile(digest.filename, toMarkdown(digest, placeOf))
}

function titleOf({ topic }: Digest): string {
  return `Digest: ${[...topic.slice(0, 400).replace(/\s+/g, ' ')].slice(0, 100).join('')}`
}

function toMarkdown(digest: Digest, cite: (node: TextNode) => string): string {
  const quotes = digest.nodes.map(({ node }) => `${quote(node, digest.topic)}\n\n— ${cite(node)}`)
  return `# ${inertText(titleOf(digest))}\n\n${quotes.join('\n\n')}\n`
}
