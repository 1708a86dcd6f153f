import { z } from 'zod'
import { type Tool, tool } from '../../tools/index.ts'
import type { NodeWithScore } from '../../documents/index.ts'
import { citationInstructions, formatPassages } from './passages.ts'
import { type Retrieval, retrieveAndProcess } from './postprocessor.ts'
import type { QueryEngine } from './query-engine.ts'

export interface QueryToolMetadata {
  name?: string
  /** Say what the documents are about: the model chooses tools by this. */
  description?: string
}

export interface QueryToolNaming {
  metadata?: QueryToolMetadata
  /** Accepted for programs written for LlamaIndex. Sources are always included. */
  includeSourceNodes?: boolean
}

/** The model sees `content`. The chat shows `sourceNodes` as the answer's sources. */
export interface QueryToolResult {
  content: string
  sourceNodes: NodeWithScore[]
}

export type QueryTool = Tool<{ query: string }, QueryToolResult>

function searchTool(
  { name = 'search_documents', description }: QueryToolMetadata,
  search: (query: string) => Promise<QueryToolResult>,
): QueryTool {
  return tool({
    name,
    description: description ?? "Searches the user's documents for facts that answer a question.",
    parameters: z.object({
      query: z.string().describe('What to look for, in words that make sense without the chat'),
    }),
    execute: ({ query }) => search(query),
  })
}

/** A tool that gives an agent passages to cite, from any retriever. */
export function retrieverTool(options: Retrieval & QueryToolNaming): QueryTool {
  return searchTool(options.metadata ?? {}, async (query) => {
    const sourceNodes = await retrieveAndProcess(options, query)
    const content =
      sourceNodes.length > 0
        ? `${citationInstructions}\n\n${formatPassages(sourceNodes)}`
        : 'No passage matches. Search with other words, or say that the documents do not cover this.'
    return { content, sourceNodes }
  })
}

/** A tool that gives an agent a query engine's finished answer. It can also be a router's source. */
export class QueryEngineTool implements QueryTool {
  readonly queryEngine: QueryEngine
  readonly metadata: QueryTool['metadata']
  readonly call: QueryTool['call']
  readonly validate: QueryTool['validate']
  readonly execute: QueryTool['execute']

  constructor({ queryEngine, metadata = {} }: { queryEngine: QueryEngine } & QueryToolNaming) {
    const search = searchTool(metadata, async (query) => {
      const { response, sourceNodes } = await queryEngine.query({ query })
      return { content: response, sourceNodes }
    })
    this.queryEngine = queryEngine
    this.metadata = search.metadata
    this.call = search.call
    this.validate = search.validate
    this.execute = search.execute
  }
}
