import { ContextChatEngine, type ContextChatEngineOptions } from './chat-engine.ts'
import type { NodePostprocessor } from './postprocessor.ts'
import { RetrieverQueryEngine } from './query-engine.ts'
import {
  QueryEngineTool,
  type QueryTool,
  type QueryToolNaming,
  retrieverTool,
} from './query-tool.ts'
import type { MetadataFilters, Retriever, RetrieverOptions } from './retriever.ts'
import {
  getResponseSynthesizer,
  type ResponseMode,
  type ResponseSynthesizer,
  type SynthesizerOptions,
} from './synthesizer.ts'

export interface IndexRetrieverOptions extends RetrieverOptions {
  /**
   * Gives the chat's short uploads whole, beyond `similarityTopK`. It is off for a bare retriever,
   * and on for tools and engines.
   */
  wholeUploads?: boolean
}

export interface RetrievalOptions extends IndexRetrieverOptions {
  /** Used instead of the index's own retriever. */
  retriever?: Retriever
  /** LlamaIndex's name for `filters`. */
  preFilters?: MetadataFilters
  nodePostprocessors?: readonly NodePostprocessor[]
}

export interface QueryEngineOptions extends RetrievalOptions, SynthesizerOptions {
  responseMode?: ResponseMode
  responseSynthesizer?: ResponseSynthesizer
}

export type ChatEngineOptions = RetrievalOptions & Omit<ContextChatEngineOptions, 'retriever'>

export interface QueryToolOptions extends RetrievalOptions, QueryToolNaming {
  /** Where LlamaIndex takes the retriever's options. They may also be given directly. */
  options?: RetrieverOptions
  /** Makes the tool return a written answer instead of passages. */
  responseSynthesizer?: ResponseSynthesizer
}

/** Gives anything that can retrieve a query engine, a chat engine and a tool. */
export abstract class BaseIndex {
  abstract asRetriever(options?: IndexRetrieverOptions): Retriever

  /** Answers single questions with a model. */
  asQueryEngine(options: QueryEngineOptions = {}): RetrieverQueryEngine {
    return new RetrieverQueryEngine(
      this.retrieverFor(options),
      options.responseSynthesizer ?? getResponseSynthesizer(options.responseMode, options),
      options.nodePostprocessors,
    )
  }

  /** Holds a conversation with a model, retrieving for each message. */
  asChatEngine(options: ChatEngineOptions = {}): ContextChatEngine {
    return new ContextChatEngine({ ...options, retriever: this.retrieverFor(options) })
  }

  /** Lets an agent search this index and cite what it finds. It needs no model of its own. */
  queryTool({ options, ...rest }: QueryToolOptions = {}): QueryTool {
    const all = { ...options, ...rest }
    if (!all.responseSynthesizer)
      return retrieverTool({ ...all, retriever: this.retrieverFor(all) })
    return new QueryEngineTool({ ...all, queryEngine: this.asQueryEngine(all) })
  }

  private retrieverFor(options: RetrievalOptions): Retriever {
    const { retriever, preFilters, filters = preFilters } = options
    return retriever ?? this.asRetriever({ wholeUploads: true, ...options, filters })
  }
}
