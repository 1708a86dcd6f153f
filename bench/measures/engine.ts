import { equal } from 'node:assert/strict'
import { setMaxListeners } from 'node:events'
import { Annotation, END, Send, START, StateGraph } from '@langchain/langgraph'
import * as core from '@llamaindex/workflow-core'
import { createWorkflow, getContext, workflowEvent } from '../../dist/lib/workflow/index.js'
import { alternate, type Figure, show, timed } from '../figures.ts'

const size = 1000
const items = Array.from({ length: size }, () => 1)

/** Each run counts to `size`: by looping, or by adding up a fan-out. */
type Runs = Record<'loop' | 'fanOut', () => Promise<number | undefined>>

function flowhost(): Runs {
  const [begin, work, done] = [
    workflowEvent<void>(),
    workflowEvent<number>(),
    workflowEvent<number>(),
  ]
  const stop = workflowEvent<number>({ stop: true })
  const loop = createWorkflow<number>().handle([work], async ({ data }) =>
    data < size ? work.with(data + 1) : stop.with(data),
  )
  const fanOut = createWorkflow<number, { sum: number }>({ state: () => ({ sum: 0 }) })
    .handle([begin], () => items.map((item) => work.with(item)))
    .handle([work], async ({ data }) => done.with(data))
    .handle([done], ({ data }) => {
      const { state } = getContext<{ sum: number }>()
      return (state.sum += data) === size ? stop.with(state.sum) : undefined
    })
  return {
    loop: () => loop.run(work.with(1)).result,
    fanOut: () => fanOut.run(begin.with()).result,
  }
}

function workflowCore(): Runs {
  const event = () => core.workflowEvent<number>()
  const [begin, work, done, stop] = [event(), event(), event(), event()]
  const loop = core.createWorkflow()
  loop.handle([work], async (_, { data }) => (data < size ? work.with(data + 1) : stop.with(data)))

  let sum = 0
  const fanOut = core.createWorkflow()
  fanOut.handle([begin], ({ sendEvent }) => items.forEach((item) => sendEvent(work.with(item))))
  fanOut.handle([work], async (_, { data }) => done.with(data))
  fanOut.handle([done], (_, { data }) => ((sum += data) === size ? stop.with(sum) : undefined))

  async function run(workflow: core.Workflow, first: typeof begin): Promise<number> {
    const { stream, sendEvent } = workflow.createContext()
    const stopped = stream.untilEvent(stop)
    sum = 0
    sendEvent(first.with(1))
    return (await stopped).data
  }
  return { loop: () => run(loop, work), fanOut: () => run(fanOut, begin) }
}

function langGraph(): Runs {
  const sum = Annotation<number>({ reducer: (total, item) => total + item, default: () => 0 })
  const graph = () =>
    new StateGraph(Annotation.Root({ sum })).addNode('work', async () => ({ sum: 1 }))
  const loop = graph()
    .addEdge(START, 'work')
    .addConditionalEdges('work', (state) => (state.sum < size ? 'work' : END))
    .compile()
  const fanOut = graph()
    .addConditionalEdges(START, () => items.map(() => new Send('work', {})))
    .addEdge('work', END)
    .compile()
  return {
    loop: async () => (await loop.invoke({}, { recursionLimit: 2 * size })).sum,
    fanOut: async () => (await fanOut.invoke({})).sum,
  }
}

export async function* engine(): AsyncGenerator<Figure> {
  // The peers' fan-outs would fill the report with warnings.
  setMaxListeners(0)
  const engines = { ours: flowhost(), core: workflowCore(), graph: langGraph() }
  for (const shape of ['loop', 'fanOut'] as const) {
    const rate = (runs: Runs) => async () =>
      (size * 1000) / (await timed(async () => equal(await runs[shape](), size)))
    const { ours, core, graph } = await alternate(15, {
      ours: rate(engines.ours),
      core: rate(engines.core),
      graph: rate(engines.graph),
    })
    yield {
      measure:
        shape === 'loop' ? 'Steps a second in a loop' : 'Branches a second in a 1,000-way fan-out',
      result: `${show(ours)} (LangGraph.js: ${show(graph)}; workflow-core: ${show(core)})`,
      target: '10 × the first; above the second',
      met: ours >= 10 * graph && ours > core,
    }
  }
}
