import { z } from 'zod'
import { currentScope, withScope } from '../../core/scope.ts'
import type { SpanRecord, TokenUsage } from '../../core/span.ts'
import { type LLM, type ModelSource, structuredOutput } from '../../llm/index.ts'
import { refitting } from '../../llm/window/refitting.ts'
import { requireLlm } from '../../llm/settings.ts'
import type { NodeWithScore } from '../../documents/index.ts'
import { dataRule, inPassageTag, passagesWithin } from '../querying/passages.ts'
import { roomBeside, schemaTokens } from '../querying/token-budget.ts'

const instructions = `Judge an answer to a question. It is "faithful" if the source passages support every claim in it, whatever you know yourself. It is "relevant" if it responds to what was asked. Give your reason first, in a sentence or two. ${dataRule} The same goes for the answer.`

const verdictSchema = z.object({ reason: z.string(), faithful: z.boolean(), relevant: z.boolean() })

export interface AnswerToJudge {
  /** The judge. Default: `Settings.llm`. */
  llm?: ModelSource
  query: string
  answer: string
  /** What the answer was written from. The judge reads as many as its context window holds. */
  nodes: readonly NodeWithScore[]
}

export interface Verdict {
  /** The passages support every claim of the answer. */
  faithful: boolean
  /** The answer responds to the question. */
  relevant: boolean
  reason: string
  /** What the judging itself cost, retries included. */
  usage: TokenUsage
}

/** Has a model judge an answer against its question and its sources. */
export async function judgeAnswer(subject: AnswerToJudge): Promise<Verdict> {
  const llm = requireLlm(subject.llm)
  const usage = { inputTokens: 0, outputTokens: 0 }
  const outer = currentScope().onSpan
  const onSpan = (span: SpanRecord): void => {
    usage.inputTokens += span.usage?.inputTokens ?? 0
    usage.outputTokens += span.usage?.outputTokens ?? 0
    outer?.(span)
  }
  const verdict = await withScope({ onSpan }, () => refitting(llm, (llm) => askJudge(llm, subject)))
  return { ...verdict, usage }
}

function askJudge(
  llm: LLM,
  { query, answer, nodes }: AnswerToJudge,
): Promise<Omit<Verdict, 'usage'>> {
  const subject = `Question: ${query}\n\nAnswer:\n${inPassageTag('role="answer"', answer)}`
  const room = roomBeside(llm, instructions + subject, schemaTokens(verdictSchema) + 8)
  const sources = passagesWithin(nodes, room) || 'None.'
  return structuredOutput({
    llm,
    schema: verdictSchema,
    messages: [
      { role: 'system', content: instructions },
      { role: 'user', content: `Source passages:\n${sources}\n\n${subject}` },
    ],
  })
}
