import { z } from 'zod'
import { type ModelSource, structuredOutput } from '../../llm/index.ts'
import { requireLlm } from '../../llm/settings.ts'
import { combineAnswers } from './combine-answers.ts'
import type { EngineResponse, EngineStream } from './engine-response.ts'
import { BaseQueryEngine, type QueryEngine } from './query-engine.ts'
import { checkSources, type Described, descriptionOf } from './selector.ts'

export interface SubQuestionOptions {
  queryEngineTools: readonly ({ queryEngine: QueryEngine } & Described)[]
  /** Default: `Settings.llm`. */
  llm?: ModelSource
  /** Default: 6. */
  maxQuestions?: number
}

/** Splits a question into simpler ones, asks each of the right engine, and combines the answers. */
export class SubQuestionQueryEngine extends BaseQueryEngine {
  constructor(private readonly options: SubQuestionOptions) {
    super()
    checkSources(options.queryEngineTools, 'queryEngineTools')
  }

  static fromDefaults(options: SubQuestionOptions): SubQuestionQueryEngine {
    return new SubQuestionQueryEngine(options)
  }

  protected async answer(query: string, stream: boolean): Promise<EngineResponse | EngineStream> {
    const { queryEngineTools: sources, llm, maxQuestions = 6 } = this.options
    const list = sources.map((source, index) => `${index + 1}. ${descriptionOf(source)}`).join('\n')
    const subQuestion = z.object({
      question: z.string().min(1),
      source: z.int().min(1).max(sources.length),
    })
    const { questions } = await structuredOutput({
      llm: requireLlm(llm),
      schema: z.object({ questions: z.array(subQuestion).min(1) }),
      messages: [
        {
          role: 'system',
          content: `Split the question into at most ${maxQuestions} simple ones that each stand alone. Give each the number of the source that can answer it.\n${list}`,
        },
        { role: 'user', content: query },
      ],
    })
    const parts = questions.slice(0, maxQuestions).flatMap(({ question, source }) => {
      const queryEngine = sources[source - 1]?.queryEngine
      return queryEngine ? [{ queryEngine, query: question }] : []
    })
    return combineAnswers(query, parts, { llm, stream })
  }
}
