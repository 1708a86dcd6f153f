import { context, propagation, trace } from '@opentelemetry/api'
import {
  InMemorySpanExporter,
  NodeTracerProvider,
  SimpleSpanProcessor,
} from '@opentelemetry/sdk-trace-node'
import { expect, it, onTestFinished } from 'vitest'
import { startSpan } from '../core/span.ts'
import { createWorkflow, stopEvent, workflowEvent } from './index.ts'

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

it('keeps the latest 1,000 spans', async () => {
  const run = createWorkflow()
    .handle([tick], ({ data }) => (data < 2500 ? tick.with(data + 1) : stopEvent.with(data)))
    .run(tick.with(1), { tracePayloads: true })
  await run.result
  expect([run.trace.length, run.trace[0]?.input]).toEqual([1000, 1501])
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
