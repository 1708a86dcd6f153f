import { FlowhostError } from '../../core/error.ts'
import {
  type ChatMessage,
  extractText,
  type LLM,
  type ModelSource,
  type MessageContent,
} from '../../llm/index.ts'
import { refitting } from '../../llm/window/refitting.ts'
import { requireLlm } from '../../llm/settings.ts'
import type { NodeWithScore } from '../../documents/index.ts'
import { answerWith, EngineResponse, type EngineStream, streamOf } from './engine-response.ts'
import { citationInstructions, inPassageTag, passagesOf } from './passages.ts'
import { clipToTokens, groupToTokens, roomBeside } from './token-budget.ts'

/**
 * What to do with passages that do not fit one prompt. `compact` fills each prompt and improves
 * the answer with the next, `refine` does so one passage at a time, and `tree_summarize` answers
 * from each full prompt separately and then merges the answers.
 */
export type ResponseMode = 'compact' | 'refine' | 'tree_summarize'

export interface SynthesizerOptions {
  /** Default: `Settings.llm`. */
  llm?: ModelSource
  /** Words the question. A `PromptTemplate` with `{context}` and `{query}` fits. */
  textQATemplate?: { format(variables: { context: string; query: string }): string }
}

export interface SynthesisInput {
  query: MessageContent
  nodes: NodeWithScore[]
}

export interface ResponseSynthesizer {
  synthesize(input: SynthesisInput, stream: true): Promise<EngineStream>
  synthesize(input: SynthesisInput, stream?: false): Promise<EngineResponse>
}

const nothingFound = 'I found nothing about that in the documents.'
const instructions = `Answer the question from the passages alone, in the language of the question. If they do not hold the answer, say so. ${citationInstructions}`
const refineRequest =
  'You wrote the draft below from earlier passages. Give the whole answer again, improved with the new passages if they help. Keep its citations.'
const mergeRequest =
  'These passages are partial answers. Merge them into one, and keep the citations inside them.'

/** One question put to one model. Each strategy does its early calls and returns the last prompt. */
interface Task {
  llm: LLM
  nodes: NodeWithScore[]
  prompt(passages: readonly string[], addition?: string): ChatMessage[]
}

const strategies: Record<ResponseMode, (task: Task) => Promise<ChatMessage[]>> = {
  compact: (task) => {
    const groups = fill(task, roomFor(task))
    return refine(task, groups.length === 1 ? groups : fill(task, roomForRefining(task)))
  },
  refine: (task) => {
    const room = roomForRefining(task)
    return refine(
      task,
      task.nodes.flatMap((node) => passagesOf(node, room)).map((passage) => [passage]),
    )
  },
  tree_summarize: summarize,
}

function roomFor({ llm, prompt }: Task, addition?: string, reserved?: number): number {
  const text = prompt([], addition).map(({ content }) => extractText(content))
  return roomBeside(llm, text.join('\n'), reserved)
}

function draftTokens({ llm }: Task): number {
  return Math.floor(llm.metadata.contextWindow / 5)
}

function roomForRefining(task: Task): number {
  return roomFor(task, refineRequest, draftTokens(task))
}

function fill({ nodes }: Task, room: number): string[][] {
  return groupToTokens(
    nodes.flatMap((node) => passagesOf(node, room)),
    room,
  )
}

async function ask({ llm }: Task, messages: ChatMessage[]): Promise<string> {
  return extractText((await llm.chat({ messages })).message.content)
}

async function refine(task: Task, [first = [], ...later]: string[][]): Promise<ChatMessage[]> {
  let messages = task.prompt(first)
  for (const passages of later) {
    const draft = clipToTokens(await ask(task, messages), draftTokens(task))
    messages = task.prompt(passages, `${refineRequest}\n\n${draft}`)
  }
  return messages
}

async function summarize(task: Task): Promise<ChatMessage[]> {
  let prompts = fill(task, roomFor(task)).map((passages) => task.prompt(passages))
  while (prompts.length > 1) {
    const room = roomFor(task, mergeRequest)
    const answers: string[] = []
    for (const messages of prompts) {
      // Any two answers fit one prompt, so each round at least halves their number.
      answers.push(inPassageTag('', await ask(task, messages), room / 2 - 20))
    }
    prompts = groupToTokens(answers, room).map((group) => task.prompt(group, mergeRequest))
  }
  return prompts[0] ?? task.prompt([])
}

/** Writes a cited answer from passages, in as many model calls as the context window requires. */
export function getResponseSynthesizer(
  mode: ResponseMode = 'compact',
  { llm, textQATemplate }: SynthesizerOptions = {},
): ResponseSynthesizer {
  if (!Object.hasOwn(strategies, mode)) {
    const modes = Object.keys(strategies).join(', ')
    throw new FlowhostError('invalid_option', `"${mode}" is not a response mode. Use: ${modes}.`)
  }

  function synthesize(input: SynthesisInput, stream: true): Promise<EngineStream>
  function synthesize(input: SynthesisInput, stream?: false): Promise<EngineResponse>
  async function synthesize({ query: content, nodes }: SynthesisInput, stream = false) {
    const model = requireLlm(llm)
    if (nodes.length === 0) {
      const response = new EngineResponse(nothingFound)
      return stream ? streamOf(response) : response
    }
    const query = extractText(content)
    const prompt: Task['prompt'] = (passages, addition) => {
      const context = passages.join('\n')
      const question =
        textQATemplate?.format({ context, query }) ?? `${context}\n\nQuestion: ${query}`
      return [
        { role: 'system', content: instructions },
        { role: 'user', content: addition ? `${question}\n\n${addition}` : question },
      ]
    }
    return refitting(model, async (llm) =>
      answerWith(llm, await strategies[mode]({ llm, nodes, prompt }), nodes, stream),
    )
  }

  return { synthesize }
}
