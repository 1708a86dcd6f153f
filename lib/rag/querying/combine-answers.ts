import type { ModelSource } from '../../llm/index.ts'
import { requireLlm } from '../../llm/settings.ts'
import { answerWith, type EngineResponse, type EngineStream } from './engine-response.ts'
import { dataRule, inPassageTag, uniqueNodes } from './passages.ts'
import type { QueryEngine } from './query-engine.ts'
import { roomBeside } from './token-budget.ts'

const instructions = `The passages are answers to parts of the question. Answer the whole question from them alone, and keep their [citation:…] marks exactly as written. ${dataRule}`

/** Puts each part to its engine, all at once, and has the model write one answer from theirs. */
export async function combineAnswers(
  query: string,
  parts: readonly { queryEngine: QueryEngine; query: string }[],
  { llm: given, stream }: { llm?: ModelSource; stream: boolean },
): Promise<EngineResponse | EngineStream> {
  const llm = requireLlm(given)
  const question = `Question: ${query}`
  const share = roomBeside(llm, instructions + question) / Math.max(1, parts.length) - 16
  const answers = await Promise.all(
    parts.map(async (part) => {
      const { response, sourceNodes } = await part.queryEngine.query({ query: part.query })
      const passage = inPassageTag('', `${part.query}\n${response}`, share)
      return { passage, sourceNodes }
    }),
  )
  return answerWith(
    llm,
    [
      { role: 'system', content: instructions },
      {
        role: 'user',
        content: `${answers.map(({ passage }) => passage).join('\n')}\n\n${question}`,
      },
    ],
    uniqueNodes(answers.flatMap(({ sourceNodes }) => sourceNodes)),
    stream,
  )
}
