import { context, propagation, SpanKind, SpanStatusCode, trace } from '@opentelemetry/api'
import {
  InMemorySpanExporter,
  NodeTracerProvider,
  type ReadableSpan,
  SimpleSpanProcessor,
} from '@opentelemetry/sdk-trace-node'
import { afterAll, afterEach, beforeEach, expect, it, vi } from 'vitest'
import { agent, Document, OpenAIEmbedding, tool, VectorStoreIndex } from '../lib/index.ts'
import { oneStep } from './chat-workflows.ts'
import { modelForTest } from './model-for-test.ts'
import { startApi } from './start-api.ts'
import { temporaryProject } from './temporary-folder.ts'

const exporter = new InMemorySpanExporter()
new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).register()
afterAll(() => [trace, context, propagation].forEach((api) => api.disable()))
beforeEach(() => void (temporaryProject(), exporter.reset()))
afterEach(() => vi.unstubAllEnvs())

const capture = () => vi.stubEnv('OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT', 'true')
const named = (name: string) => exporter.getFinishedSpans().filter((span) => span.name === name)
const parsed = (span: ReadableSpan | undefined, key: string) =>
  JSON.parse(String(span?.attributes[key]))

function ancestry(span: ReadableSpan | undefined): string[] {
  if (!span) return []
  const id = span.parentSpanContext?.spanId
  const parent = exporter.getFinishedSpans().find((each) => each.spanContext().spanId === id)
  return [...ancestry(parent), span.name]
}

/** Asks an agent that searches once and then answers. All that is private mentions alpacas. */
async function askLibrarian(content: unknown = 'What is a young alpaca?') {
  const call = { id: 'call_1', name: 'search', args: { query: 'young alpaca' } }
  const { llm, url } = await modelForTest([{ toolCalls: [call] }, 'An alpaca cria.'])
  const embedModel = new OpenAIEmbedding({ model: 'words', baseURL: url })
  const documents = [new Document({ text: 'A young alpaca is a cria.' })]
  const retriever = (await VectorStoreIndex.fromDocuments(documents, { embedModel })).asRetriever({
    similarityTopK: 3,
  })
  const search = tool({
    name: 'search',
    description: 'Searches',
    parameters: { type: 'object', properties: { query: { type: 'string' } } },
    execute: async ({ query }) => (await retriever.retrieve(String(query)))[0]?.node.text,
  })
  const api = await startApi({ workflows: { library: () => agent({ llm, tools: [search] }) } })
  exporter.reset()
  const response = await api.post({ id: 'chat-1', message: { content }, stream: false })
  return { runId: (await response.json()).metadata.runId, port: Number(new URL(url).port) }
}

it('traces a chat request as one tree, from the run down to the embedding', async () => {
  await askLibrarian()
  const step = expect.stringMatching(/^step /)
  expect(named('chat scripted').map(ancestry)).toEqual([
    ['invoke_workflow library', step, 'chat scripted'],
    ['invoke_workflow library', step, 'chat scripted'],
  ])
  expect(named('embeddings words').map(ancestry)).toEqual([
    ['invoke_workflow library', step, 'execute_tool search', 'retrieval', 'embeddings words'],
  ])
  const spans = exporter.getFinishedSpans()
  expect(new Set(spans.map((span) => span.spanContext().traceId)).size).toBe(1)
  expect(spans.filter((span) => span.attributes['gen_ai.conversation.id'] !== 'chat-1')).toEqual([])
})

it('names attributes as the GenAI conventions do', async () => {
  const { runId, port } = await askLibrarian()
  expect(named('invoke_workflow library')[0]).toMatchObject({
    kind: SpanKind.INTERNAL,
    attributes: {
      'gen_ai.operation.name': 'invoke_workflow',
      'gen_ai.agent.name': 'library',
      'gen_ai.workflow.name': 'library',
      'flowhost.run.id': runId,
    },
  })
  expect(named('chat scripted')[1]).toMatchObject({
    kind: SpanKind.CLIENT,
    attributes: {
      'gen_ai.operation.name': 'chat',
      'gen_ai.provider.name': 'openai',
      'gen_ai.request.model': 'scripted',
      'gen_ai.response.model': 'scripted',
      'gen_ai.response.id': 'scripted-1',
      'gen_ai.response.finish_reasons': ['stop'],
      'gen_ai.usage.input_tokens': 10,
      'gen_ai.usage.output_tokens': 5,
      'server.address': '127.0.0.1',
      'server.port': port,
    },
  })
  expect(named('execute_tool search')[0]?.attributes).toMatchObject({
    'gen_ai.operation.name': 'execute_tool',
    'gen_ai.tool.name': 'search',
    'gen_ai.tool.type': 'function',
    'gen_ai.tool.call.id': 'call_1',
  })
  expect(named('retrieval')[0]?.attributes).toMatchObject({
    'gen_ai.operation.name': 'retrieval',
    'gen_ai.retrieval.top_k': 3,
  })
  expect(named('embeddings words')[0]?.attributes).toMatchObject({
    'gen_ai.operation.name': 'embeddings',
    'gen_ai.request.model': 'words',
    'gen_ai.usage.input_tokens': 1,
  })
})

it('records nothing that was said unless it is asked to', async () => {
  await askLibrarian()
  const recorded = exporter.getFinishedSpans().map((span) => [span.attributes, span.events])
  expect(recorded.length).toBeGreaterThan(5)
  expect(JSON.stringify(recorded)).not.toContain('alpaca')
})

it('records prompts, answers, arguments and results on request, without image bytes', async () => {
  capture()
  await askLibrarian([
    { type: 'text', text: 'What is this?' },
    { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } },
  ])
  const [first, second] = named('chat scripted')
  const call = { type: 'tool_call', id: 'call_1', name: 'search' }
  expect(parsed(first, 'gen_ai.output.messages')).toMatchObject([
    { role: 'assistant', parts: [{ ...call, arguments: { query: 'young alpaca' } }] },
  ])
  expect(parsed(second, 'gen_ai.input.messages').slice(-3)).toMatchObject([
    {
      role: 'user',
      parts: [
        { type: 'text', content: 'What is this?' },
        { type: 'uri', modality: 'image', uri: 'data:image/png;base64,' },
      ],
    },
    { role: 'assistant', parts: [call] },
    {
      role: 'tool',
      parts: [{ type: 'tool_call_response', id: 'call_1', response: 'A young alpaca is a cria.' }],
    },
  ])
  expect(parsed(second, 'gen_ai.output.messages')).toEqual([
    {
      role: 'assistant',
      parts: [{ type: 'text', content: 'An alpaca cria.' }],
      finish_reason: 'stop',
    },
  ])
  expect(named('execute_tool search')[0]?.attributes).toMatchObject({
    'gen_ai.tool.call.arguments': '{"query":"young alpaca"}',
    'gen_ai.tool.call.result': 'A young alpaca is a cria.',
  })
  const [retrieval] = named('retrieval')
  expect(retrieval?.attributes['gen_ai.retrieval.query.text']).toBe('young alpaca')
  expect(parsed(retrieval, 'gen_ai.retrieval.documents')).toEqual([
    { id: expect.any(String), score: expect.any(Number) },
  ])
})

it('marks a failure on each span that it passes, by its code and not its message', async () => {
  const { llm } = await modelForTest([{ status: 404, error: 'The model does not exist' }])
  const api = await startApi({
    workflow: oneStep(async (prompt) => (await llm.complete({ prompt })).text),
  })
  await api.ask({ message: 'Hi' })
  const spans = exporter.getFinishedSpans()
  expect(
    spans.map(({ name, status, attributes }) => [name, status, attributes['error.type']]),
  ).toEqual(
    ['chat scripted', 'step step-1', 'invoke_workflow default'].map((name) => [
      name,
      { code: SpanStatusCode.ERROR },
      'model_not_found',
    ]),
  )
})
