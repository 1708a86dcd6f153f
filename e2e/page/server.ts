import {
  agent,
  type ChatBody,
  ChatServer,
  createWorkflow,
  extractText,
  getContext,
  humanInputEvent,
  humanResponseEvent,
  Settings,
  startAgentEvent,
  stopAgentEvent,
  tool,
  workflowEvent,
} from 'flowhost'
import { z } from 'zod'
import { documentChat } from '../../workflows/index.ts'

const tools = [
  tool({
    name: 'weather',
    description: 'Tells the weather in a town.',
    parameters: z.object({ town: z.string() }),
    execute: ({ town }) => {
      if (town === 'Atlantis') throw new Error('No such town')
      return `Sunny in ${town}`
    },
  }),
  tool({
    name: 'orderChairs',
    description: 'Orders chairs.',
    parameters: z.object({ count: z.number(), colour: z.string() }),
    needsApproval: true,
    async execute({ count, colour }) {
      // That one takes until it is stopped.
      if (colour === 'rare') await new Promise(() => {})
      return `Ordered ${count} ${colour} chairs`
    },
  }),
]

/** Sends the parts that the message lists as JSON. A string in the list is text. */
function parts() {
  const part = workflowEvent<unknown>()
  return createWorkflow().handle([startAgentEvent], ({ data }) => {
    for (const each of JSON.parse(extractText(data.userInput)) as unknown[]) {
      const delta = { type: 'text-delta', id: 'text', delta: each }
      getContext().sendEvent(part.with(typeof each === 'string' ? delta : each))
    }
    return stopAgentEvent.with({ result: '' })
  })
}

/** Asks something for which no component exists. */
function question() {
  const ask = humanInputEvent()
  const answer = humanResponseEvent({
    schema: z.object({ seats: z.number(), place: z.enum(['inside', 'terrace']).optional() }),
  })
  const workflow = createWorkflow()
  workflow.handle([startAgentEvent], () =>
    ask.with({ type: 'data-booking', data: { question: 'How many seats?' }, response: answer }),
  )
  workflow.handle([answer], ({ data }) =>
    stopAgentEvent.with({ result: `Booked ${JSON.stringify(data.data)}` }),
  )
  return workflow
}

/** Asks two things at once, with parts that have no id. */
function twoQuestions() {
  const ask = humanInputEvent()
  const [seats, meal] = [humanResponseEvent(), humanResponseEvent()]
  return createWorkflow()
    .step('ask', { accepts: [startAgentEvent] }, () => [
      ask.with({ type: 'data-booking', data: 'Seats?', response: seats }),
      ask.with({ type: 'data-booking', data: 'Meal?', response: meal }),
    ])
    .step('book', { accepts: [meal, seats] }, (one, other) =>
      stopAgentEvent.with({ result: `Meal: ${one.data.data}. Seats: ${other.data.data}.` }),
    )
}

/** Says that it will wait, and answers again when it has. */
function reminder(remind = async () => 'It is time.') {
  const due = workflowEvent<null>({ name: 'due' })
  const text = workflowEvent<unknown>({ streamOnly: true })
  return createWorkflow()
    .step('wait', { accepts: [startAgentEvent] }, () => {
      getContext().sendEvent(text.with({ type: 'text-delta', id: 'text', delta: 'I will.' }))
      getContext().sendEvent(due.with(null), { delayMs: 1000 })
    })
    .step('remind', { accepts: [due] }, async () => stopAgentEvent.with({ result: await remind() }))
}

/** What it then says is the model's to say, or to fail at. */
function modelReminder() {
  return reminder(async () => (await Settings.llm!.complete({ prompt: 'Remind me' })).text)
}

function index({ llamaCloudPipeline }: ChatBody) {
  return createWorkflow().handle([startAgentEvent], () =>
    stopAgentEvent.with({ result: JSON.stringify(llamaCloudPipeline) }),
  )
}

await new ChatServer({
  workflows: {
    agent: { title: 'Agent', starterQuestions: ['Hello there'], factory: () => agent({ tools }) },
    parts: { title: 'Parts', factory: parts },
    question: { title: 'Question', factory: question },
    twoQuestions: { title: 'Two questions', factory: twoQuestions },
    reminder: { title: 'Reminder', factory: () => reminder() },
    modelReminder: { title: 'Reminder by a model', factory: modelReminder },
    documents: { title: 'Documents', factory: ({ messages }) => documentChat({ messages }) },
    index: { title: 'Index', factory: index },
  },
  uiConfig: { enableFileUpload: true, devMode: process.argv.includes('--dev') },
  llamaCloud: { indexSelector: process.argv.includes('--index-selector') },
  suggestNextQuestions: false,
  limits: { uploadBytes: 1024 * 1024 },
}).start()
