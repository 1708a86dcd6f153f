import {
  createWorkflow,
  extractText,
  getContext,
  getResponseSynthesizer,
  requireLlm,
  standaloneQuestion,
  startAgentEvent,
  stopAgentEvent,
  structuredOutput,
  type Workflow,
  workflowEvent,
} from 'flowhost'
import { z } from 'zod'
import { type ModelOptions, retrieverOf, type SearchOptions } from './options.ts'
import type { ResearchProgress } from './parts.ts'
import { type Finding, writeReport } from './research-report.ts'

export interface DeepResearchOptions extends ModelOptions, SearchOptions {
  /** Default: 5. */
  maxQuestions?: number
}

export interface Outline {
  topic: string
  title: string
  questions: string[]
}

interface State {
  outline?: Outline
  questions: ResearchProgress['questions']
  findings: Finding[]
}

const outlined = workflowEvent<Outline>({ name: 'outlined' })
const questionAsked = workflowEvent<{ id: string; question: string }>({ name: 'questionAsked' })
const questionAnswered = workflowEvent<Finding>({ name: 'questionAnswered' })
const researched = workflowEvent<Outline & { findings: Finding[] }>({ name: 'researched' })
const progressShown = workflowEvent<{
  type: 'data-deep_research'
  id: string
  data: ResearchProgress
}>({ name: 'progressShown', streamOnly: true })

export const deepResearchEvents = { outlined, questionAsked, questionAnswered, researched }

const outlineSchema = z.object({
  title: z.string().min(1),
  questions: z.array(z.string().min(1)).min(1),
})

/** Plans questions, researches them in parallel, and writes a cited report in the canvas. */
export function deepResearch(options: DeepResearchOptions = {}): Workflow {
  const { llm, maxQuestions = 5 } = options
  const retriever = retrieverOf(options)
  const workflow = createWorkflow({ state: (): State => ({ questions: [], findings: [] }) })

  workflow.step('plan', { accepts: [startAgentEvent], emits: [outlined] }, async ({ data }) => {
    const model = requireLlm(llm)
    showProgress('plan')
    const topic = await standaloneQuestion(model, extractText(data.userInput), data.chatHistory)
    const instructions = `Plan a report on the user's topic. Give a title, and at most ${maxQuestions} questions to search their documents for. Each must stand alone.`
    const { title, questions } = await structuredOutput({
      llm: model,
      schema: outlineSchema,
      messages: [
        { role: 'system', content: instructions },
        { role: 'user', content: topic },
      ],
    })
    return outlined.with({
      topic,
      title,
      questions: [...new Set(questions)].slice(0, maxQuestions),
    })
  })

  workflow.step('dispatch', { accepts: [outlined], emits: [questionAsked] }, ({ data }) => {
    const { state, sendEvent } = getContext<State>()
    state.outline = data
    state.questions = data.questions.map((question, n) => ({
      id: `q${n + 1}`,
      question,
      status: 'pending',
    }))
    showProgress('research')
    for (const { id, question } of state.questions) sendEvent(questionAsked.with({ id, question }))
  })

  workflow.step(
    'research',
    { accepts: [questionAsked], emits: [questionAnswered], numWorkers: 3 },
    async ({ data }) => {
      showProgress('research', { id: data.id, status: 'running' })
      const nodes = await retriever.retrieve(data.question)
      const { response } = await getResponseSynthesizer('compact', { llm }).synthesize({
        query: data.question,
        nodes,
      })
      return questionAnswered.with({ ...data, answer: response, nodes })
    },
  )

  workflow.step('collect', { accepts: [questionAnswered], emits: [researched] }, ({ data }) => {
    const { outline, questions, findings } = getContext<State>().state
    const { id, answer, nodes } = data
    showProgress('research', { id, answer, sourceCount: nodes.length, status: 'done' })
    findings.push(data)
    if (!outline || findings.length < questions.length) return
    const inOrder = questions.flatMap((asked) => findings.filter((found) => found.id === asked.id))
    return researched.with({ ...outline, findings: inOrder })
  })

  workflow.step('write', { accepts: [researched], emits: [stopAgentEvent] }, async ({ data }) => {
    showProgress('write')
    const result = await writeReport(requireLlm(llm), data)
    showProgress('done')
    return stopAgentEvent.with({ result })
  })

  return workflow
}

function showProgress(
  stage: ResearchProgress['stage'],
  change?: Partial<ResearchProgress['questions'][number]>,
): void {
  const { state, sendEvent } = getContext<State>()
  state.questions = state.questions.map((old) =>
    old.id === change?.id ? { ...old, ...change } : old,
  )
  const data = { stage, questions: state.questions }
  sendEvent(progressShown.with({ type: 'data-deep_research', id: 'research', data }))
}
