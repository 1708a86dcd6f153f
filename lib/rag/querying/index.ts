export {
  BaseIndex,
  type ChatEngineOptions,
  type QueryEngineOptions,
  type QueryToolOptions,
  type RetrievalOptions,
} from './base-index.ts'
export {
  type BaseChatEngine,
  type ChatEngineBaseOptions,
  type ChatEngineParams,
  type ChatEngineTurn,
  CondenseQuestionChatEngine,
  ContextChatEngine,
  type ContextChatEngineOptions,
} from './chat-engine.ts'
export { citedNodes, dropUnknownCitations } from './citations.ts'
export { CrossEncoderRerank, type CrossEncoderRerankOptions } from './cross-encoder-rerank.ts'
export { EngineResponse, type EngineStream } from './engine-response.ts'
export { LLMRerank, type LLMRerankOptions } from './llm-rerank.ts'
export { citationInstructions, formatPassages } from './passages.ts'
export { type NodePostprocessor, type Retrieval, SimilarityPostprocessor } from './postprocessor.ts'
export { BaseQueryEngine, type QueryEngine, RetrieverQueryEngine } from './query-engine.ts'
export {
  QueryEngineTool,
  type QueryTool,
  type QueryToolMetadata,
  type QueryToolNaming,
  type QueryToolResult,
  retrieverTool,
} from './query-tool.ts'
export {
  FilterCondition,
  FilterOperator,
  type MetadataFilter,
  type MetadataFilters,
  type Query,
  type Retriever,
  type RetrieverOptions,
} from './retriever.ts'
export {
  type RouterOptions,
  RouterQueryEngine,
  type RouterQueryEngineOptions,
  RouterRetriever,
  type RouterRetrieverOptions,
} from './router.ts'
export { searchingFirst, type SearchingFirstOptions } from './searching-first.ts'
export {
  type Described,
  LLMMultiSelector,
  type LLMSelectorOptions,
  LLMSingleSelector,
  type Selector,
} from './selector.ts'
export { standaloneQuestion } from './standalone-question.ts'
export { clipToTokens } from './token-budget.ts'
export { type SubQuestionOptions, SubQuestionQueryEngine } from './sub-question-engine.ts'
export {
  getResponseSynthesizer,
  type ResponseMode,
  type ResponseSynthesizer,
  type SynthesisInput,
  type SynthesizerOptions,
} from './synthesizer.ts'
