import { type BaseIndex, type ModelSource, openIndex, type Retriever } from 'flowhost'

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
export function retrieverOf({ index, similarityTopK }: SearchOptions, defaultTopK = 5): Retriever {
  const options = { similarityTopK: similarityTopK ?? defaultTopK }
  return {
    retrieve: async (query) => (index ?? (await openIndex())).asRetriever(options).retrieve(query),
  }
}
