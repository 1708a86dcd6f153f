import { setImmediate as nextTurn } from 'node:timers/promises'
import { context, propagation, trace } from '@opentelemetry/api'
import {
  InMemorySpanExporter,
  NodeTracerProvider,
  SimpleSpanProcessor,
} from '@opentelemetry/sdk-trace-node'
import { expect, it, onTestFinished } from 'vitest'
import { startSpan } from '../core/span.ts'
import { never } from './fixtures/latch.ts'
import { RecordingHost } from './fixtures/recording-host.ts'
import {
  addToTotals,
  createWorkflow,
  noTotals,
  startEvent,
  stopEvent,
  workflowEvent,
} from './index.ts'

const tick = workflowEvent<number>()
const inner = createWorkflow({ name: 'inner' }).step('think', { accepts: [tick] }, async () => {
  await Promise.resolve()
  const usage = { inputTokens: 3, outputTokens: 2 }
  startSpan({ kind: 'model', name: 'small', input: 'prompt' }).end({ usage })
  return stopEvent.with('thought')
})
const outer = createWorkflow({ name: 'outer' }).step(
  'delegate',
  { accepts: [tick] },
  async (event) => stopEvent.with(await inner.run(event).result),
)

it('includes the spans and usage of a nested run, with payloads only on request', async () => {
  const [plain, detailed] = [
    outer.run(tick.with(1)),
    outer.run(tick.with(1), { tracePayloads: true }),
  ]
  await Promise.all([plain.result, detailed.result])
  expect(plain.usage).toEqual({ inputTokens: 3, outputTokens: 2 })
  expect(plain.trace.map(({ name }) => name)).toEqual(['small', 'think', 'delegate'])
  expect(JSON.stringify(plain.trace)).not.toMatch(/prompt|thought/)
  expect(detailed.trace).toMatchObject([{ input: 'prompt' }, {}, { input: 1, output: 'thought' }])
})

it('keeps the latest 1,000 spans, and gives the totals and the host all of them', async () => {
  const host = new RecordingHost()
  const run = createWorkflow()
    .handle([tick], ({ data }) => (data < 2500 ? tick.with(data + 1) : stopEvent.with(data)))
    .run(tick.with(1), { tracePayloads: true, host })
  await run.result
  expect([run.trace.length, run.trace[0]?.input]).toEqual([1000, 1501])
  expect([run.totals.steps, host.spans.length]).toEqual([2500, 2500])
})

it('nests each span under its own step when steps overlap', async () => {
  const host = new RecordingHost()
  const workflow = createWorkflow()
    .step('split', { accepts: [startEvent] }, () => [tick.with(1), tick.with(2)])
    .step('work', { accepts: [tick] }, async (event) => {
      const span = startSpan({ kind: 'tool', name: `tool ${event.data}` })
      await nextTurn()
      span.end()
      if (event.data === 1) return never()
      return stopEvent.with(await inner.run(event).result)
    })
  await workflow.run(startEvent.with(null), { host }).result

  const byId = new Map(host.spans.map((span) => [span.id, span]))
  const parents = host.spans.map(({ name, parentId = '' }) => {
    const parent = byId.get(parentId)
    return [name, parent && `${parent.name} ${parent.status}`]
  })
  expect(parents).toEqual([
    ['split', undefined],
    ['tool 1', 'work cancelled'],
    ['tool 2', 'work success'],
    ['small', 'think success'],
    ['think', 'work success'],
    ['work', undefined],
    ['work', undefined],
  ])
  expect(JSON.stringify(host.spans)).not.toContain('prompt')
})

it('lets a host add up usage by model across a crash, with unknown apart from zero', async () => {
  const workflow = createWorkflow().handle([tick], ({ data }) => {
    startSpan({ kind: 'model', name: 'big' }).end({ usage: { inputTokens: 5, outputTokens: 0 } })
    startSpan({ kind: 'model', name: 'silent' }).end()
    return data < 2 ? tick.with(2) : stopEvent.with(null)
  })
  const host = new RecordingHost()
  const run = workflow.run(tick.with(1), { host })
  await run.result
  expect(run.totals.models).toMatchObject([{ inputTokens: 10 }, { unknownCalls: 2 }])
  await workflow.resume(host.checkpoints[0]!.snapshot, { host }).result

  const totals = noTotals()
  for (const span of host.spans) addToTotals(totals, span)
  expect(new Set(host.spans.map(({ id }) => id)).size).toBe(9)
  expect(totals).toEqual({
    steps: 3,
    toolCalls: 0,
    models: [
      { kind: 'model', model: 'big', calls: 3, unknownCalls: 0, inputTokens: 15, outputTokens: 0 },
      {
        kind: 'model',
        model: 'silent',
        calls: 3,
        unknownCalls: 3,
        inputTokens: 0,
        outputTokens: 0,
      },
    ],
  })
})

it('nests run, step and model spans for OpenTelemetry', async () => {
  const exporter = new InMemorySpanExporter()
  new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).register()
  onTestFinished(() => [trace, context, propagation].forEach((api) => api.disable()))
  const run = outer.run(tick.with(1))
  await run.result

  const spans = exporter.getFinishedSpans()
  const names = new Map(spans.map((span) => [span.spanContext().spanId, span.name]))
  expect(spans.map((span) => [span.name, names.get(span.parentSpanContext?.spanId ?? '')])).toEqual(
    [
      ['chat small', 'step think'],
      ['step think', 'invoke_workflow inner'],
      ['invoke_workflow inner', 'step delegate'],
      ['step delegate', 'invoke_workflow outer'],
      ['invoke_workflow outer', undefined],
    ],
  )
  expect(run.trace).toHaveLength(3)
})
