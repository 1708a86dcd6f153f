import type { MessageContent } from '../../llm/index.ts'
import type { NodeWithScore } from '../../documents/index.ts'
import type { EngineResponse, EngineStream } from './engine-response.ts'
import { type NodePostprocessor, retrieveAndProcess } from './postprocessor.ts'
import { type Query, queryText, type Retriever } from './retriever.ts'
import { getResponseSynthesizer, type ResponseSynthesizer } from './synthesizer.ts'

/** Answers a question. A subclass needs only `answer`. */
export abstract class BaseQueryEngine {
  query(params: { query: MessageContent; stream: true }): Promise<EngineStream>
  query(params: string | { query: MessageContent; stream?: false }): Promise<EngineResponse>
  async query(
    params: string | { query: MessageContent; stream?: boolean },
  ): Promise<EngineResponse | EngineStream> {
    return this.answer(queryText(params), typeof params === 'object' && params.stream === true)
  }

  protected abstract answer(query: string, stream: boolean): Promise<EngineResponse | EngineStream>
}

export type QueryEngine = Pick<BaseQueryEngine, 'query'>

/** Calls the overload of `query` that `stream` selects. */
export function queryWith(
  engine: QueryEngine,
  query: string,
  stream: boolean,
): Promise<EngineResponse | EngineStream> {
  return stream ? engine.query({ query, stream }) : engine.query({ query })
}

/** Retrieves, postprocesses, and has a model write a cited answer. */
export class RetrieverQueryEngine extends BaseQueryEngine {
  constructor(
    readonly retriever: Retriever,
    readonly responseSynthesizer: ResponseSynthesizer = getResponseSynthesizer(),
    readonly nodePostprocessors: readonly NodePostprocessor[] = [],
  ) {
    super()
  }

  /** The passages that an answer would be written from. */
  async retrieve(query: Query): Promise<NodeWithScore[]> {
    return retrieveAndProcess(this, queryText(query))
  }

  protected async answer(query: string, stream: boolean): Promise<EngineResponse | EngineStream> {
    const input = { query, nodes: await this.retrieve(query) }
    const synthesizer = this.responseSynthesizer
    return stream ? synthesizer.synthesize(input, true) : synthesizer.synthesize(input)
  }
}
