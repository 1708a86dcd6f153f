import { randomUUID } from 'node:crypto'
import { registerCodec } from '../core/codec.ts'
import { FlowhostError } from '../core/error.ts'

/** Who is going to read a node's content, which decides the metadata that comes with it. */
export const MetadataMode = { ALL: 'ALL', EMBED: 'EMBED', LLM: 'LLM', NONE: 'NONE' } as const
export type MetadataMode = (typeof MetadataMode)[keyof typeof MetadataMode]

export type Metadata = Record<string, unknown>

export interface TextNodeInit {
  /** Default: a random UUID. */
  id_?: string
  text?: string
  metadata?: Metadata
  /** Metadata that is kept for filters and citations, but left out of the embedded text. */
  excludedEmbedMetadataKeys?: readonly string[]
  /** Metadata that the model is not shown. */
  excludedLlmMetadataKeys?: readonly string[]
  /** The id of the document that this node was cut from. */
  sourceId?: string
  /** Where the text starts and ends in that document. */
  startCharIdx?: number
  endCharIdx?: number
}

export interface NodeWithScore {
  node: TextNode
  score: number
}

const brand = Symbol.for('flowhost.node')

/** A piece of text with its metadata: the unit that is embedded, retrieved and cited. */
export class TextNode {
  id_: string
  text: string
  metadata: Metadata
  excludedEmbedMetadataKeys: string[]
  excludedLlmMetadataKeys: string[]
  sourceId?: string
  startCharIdx?: number
  endCharIdx?: number

  constructor(init: TextNodeInit = {}) {
    const { id_ = randomUUID(), text = '' } = init
    if (typeof init !== 'object' || typeof text !== 'string') {
      throw new FlowhostError('invalid_document', 'Give a document a string: { text: "..." }.')
    }
    this.id_ = String(id_)
    this.text = text
    this.metadata = { ...init.metadata }
    this.excludedEmbedMetadataKeys = [...(init.excludedEmbedMetadataKeys ?? [])]
    this.excludedLlmMetadataKeys = [...(init.excludedLlmMetadataKeys ?? [])]
    this.sourceId = init.sourceId
    this.startCharIdx = init.startCharIdx
    this.endCharIdx = init.endCharIdx
  }

  get [brand](): string {
    return 'TextNode'
  }

  /** The document that this node was cut from, in the shape that LlamaIndex gives it. */
  get sourceNode(): { nodeId: string; metadata: Metadata } | undefined {
    if (this.sourceId === undefined) return undefined
    return { nodeId: this.sourceId, metadata: this.metadata }
  }

  getText(): string {
    return this.text
  }

  setContent(text: string): void {
    this.text = text
  }

  /** The text, after a `key: value` line for each piece of metadata that `mode` may see. */
  getContent(mode: MetadataMode = MetadataMode.NONE): string {
    const header = this.getMetadataStr(mode)
    return header ? `${header}\n\n${this.text}` : this.text
  }

  getMetadataStr(mode: MetadataMode = MetadataMode.ALL): string {
    if (mode === MetadataMode.NONE) return ''
    const excluded = {
      ALL: [] as string[],
      EMBED: this.excludedEmbedMetadataKeys,
      LLM: this.excludedLlmMetadataKeys,
    }[mode]
    return Object.entries(this.metadata)
      .filter(([key, value]) => value !== undefined && value !== null && !excluded.includes(key))
      .map(([key, value]) => `${key}: ${typeof value === 'object' ? JSON.stringify(value) : value}`)
      .join('\n')
  }
}

/** A whole source, such as a page, a section or a record, before it is cut into nodes. */
export class Document extends TextNode {
  override get [brand](): string {
    return 'Document'
  }
}

for (const [tag, NodeClass] of Object.entries({ TextNode, Document })) {
  registerCodec<TextNode, TextNodeInit>({
    tag,
    matches: (value) => brand in value && value[brand] === tag,
    encode: (node) => ({ ...node }),
    decode: (stored) => new NodeClass(stored),
  })
}
