import type { ModelSource } from '../../llm/index.ts'
import type { NodeWithScore } from '../../documents/index.ts'
import { combineAnswers } from './combine-answers.ts'
import type { EngineResponse, EngineStream } from './engine-response.ts'
import { uniqueNodes } from './passages.ts'
import { BaseQueryEngine, type QueryEngine, queryWith } from './query-engine.ts'
import { type Query, queryText, type Retriever } from './retriever.ts'
import {
  checkSources,
  type Described,
  LLMMultiSelector,
  LLMSingleSelector,
  type Selector,
  selectSources,
} from './selector.ts'

export interface RouterOptions {
  /** Default: `Settings.llm`. */
  llm?: ModelSource
  selector?: Selector
  /** Lets the default selector choose several sources. */
  useMulti?: boolean
}

export interface RouterQueryEngineOptions extends RouterOptions {
  queryEngineTools: readonly ({ queryEngine: QueryEngine } & Described)[]
}

export interface RouterRetrieverOptions extends RouterOptions {
  retrieverTools: readonly ({ retriever: Retriever } & Described)[]
}

function selectorOf({ selector, useMulti, llm }: RouterOptions): Selector {
  return selector ?? (useMulti ? new LLMMultiSelector({ llm }) : new LLMSingleSelector({ llm }))
}

/** Sends each question to the engines whose descriptions fit it. */
export class RouterQueryEngine extends BaseQueryEngine {
  constructor(private readonly options: RouterQueryEngineOptions) {
    super()
    checkSources(options.queryEngineTools, 'queryEngineTools')
  }

  static fromDefaults(options: RouterQueryEngineOptions): RouterQueryEngine {
    return new RouterQueryEngine(options)
  }

  protected async answer(query: string, stream: boolean): Promise<EngineResponse | EngineStream> {
    const { queryEngineTools, llm } = this.options
    const chosen = await selectSources(selectorOf(this.options), queryEngineTools, query)
    const [only] = chosen
    if (only && chosen.length === 1) return queryWith(only.queryEngine, query, stream)
    const parts = chosen.map(({ queryEngine }) => ({ queryEngine, query }))
    return combineAnswers(query, parts, { llm, stream })
  }
}

/** Retrieves from the sources whose descriptions fit the question. */
export class RouterRetriever implements Retriever {
  constructor(private readonly options: RouterRetrieverOptions) {
    checkSources(options.retrieverTools, 'retrieverTools')
  }

  async retrieve(question: Query): Promise<NodeWithScore[]> {
    const query = queryText(question)
    const chosen = await selectSources(selectorOf(this.options), this.options.retrieverTools, query)
    const results = await Promise.all(chosen.map(({ retriever }) => retriever.retrieve({ query })))
    // Scores from different sources cannot be compared, so their results take turns.
    const ranked = results.flatMap((nodes) => nodes.map((node, rank) => ({ node, rank })))
    return uniqueNodes(ranked.sort((a, b) => a.rank - b.rank).map(({ node }) => node))
  }
}
