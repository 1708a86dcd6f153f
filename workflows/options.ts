import {
  type BaseIndex,
  type ModelSource,
  openIndex,
  type ReadTool,
  type Retriever,
  tool,
  VectorStoreIndex,
} from 'flowhost'

export interface ModelOptions {
  /** Default: `Settings.llm`. */
  llm?: ModelSource
}

export interface SearchOptions {
  /** Default: the app's own index, which holds `data/` and the current chat's uploads. */
  index?: BaseIndex
  /** How many passages each search finds. */
  similarityTopK?: number
}

/** The index opens on the first search, so that building or drawing a workflow costs nothing. */
export function retrieverOf(
  { index, similarityTopK, wholeUploads }: SearchOptions & { wholeUploads?: boolean },
  defaultTopK = 5,
): Retriever {
  const options = { similarityTopK: similarityTopK ?? defaultTopK, wholeUploads }
  return {
    retrieve: async (query) => (index ?? (await openIndex())).asRetriever(options).retrieve(query),
  }
}

/** The same for every message and app, since each call opens the index of its own app. */
let appReadTool: ReadTool | undefined

/** The tool that reads a file in order, if the index has one. It too opens the index on first use. */
export function readToolOf({ index }: SearchOptions): ReadTool | undefined {
  if (index) return index instanceof VectorStoreIndex ? index.readTool() : undefined
  return (appReadTool ??= tool({
    // An empty index lends its description.
    ...new VectorStoreIndex().readTool().metadata,
    execute: async (request, context) => (await openIndex()).readTool().execute(request, context),
  }))
}
