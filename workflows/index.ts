export { agenticRag, type AgenticRagOptions, documentChat } from './agentic-rag.ts'
export {
  deepResearch,
  deepResearchEvents,
  type DeepResearchOptions,
  type Outline,
} from './deep-research.ts'
export type { Digest } from './digest-document.ts'
export { digest, digestEvents, type SavePart } from './digest.ts'
export type { Draft } from './draft.ts'
export {
  extraction,
  type ExtractionAttempt,
  extractionEvents,
  type ExtractionOptions,
} from './extraction.ts'
export {
  fixedRag,
  fixedRagEvents,
  type FixedRagOptions,
  type FoundPassages,
  type Search,
} from './fixed-rag.ts'
export { leaveRequest, type LeaveRequestOptions } from './leave-request.ts'
export type { ModelOptions, SearchOptions } from './options.ts'
export type { ExtractionResult, ResearchProgress, SaveDigest } from './parts.ts'
export { quotePassages, quotePassagesEvents } from './quote-passages.ts'
export { readyWorkflows } from './ready-workflows.ts'
export type { Finding } from './research-report.ts'
export { researcherAndWriter } from './researcher-and-writer.ts'
export { type Plan, writer, writerEvents, type WriterOptions } from './writer.ts'
