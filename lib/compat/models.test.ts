import { afterEach, expect, it, vi } from 'vitest'
import { scriptedModel } from '../testing/index.ts'
import { generateNextQuestions, OpenAI, OpenAIEmbedding, Settings } from './index.ts'

afterEach(() => {
  Settings.llm = undefined
  vi.unstubAllEnvs()
})

it('says how to get a model when there is none', () => {
  expect(() => Settings.llm).toThrow('OPENAI_API_KEY')
  expect(() => Settings.embedModel).toThrow('EMBEDDING_MODEL')
})

it('tells of any kind of model whether it calls tools', () => {
  const model = new OpenAI({ baseURL: 'http://127.0.0.1:1', callsTools: false })
  Settings.llm = model
  expect(Settings.llm).toBe(model)
  expect(model.supportToolCall).toBe(false)

  const metadata = { model: 'own', contextWindow: 4000 }
  Settings.llm = { chat: () => 'Hi' }
  expect(Settings.llm.supportToolCall).toBe(true)
  Settings.llm = { chat: () => 'Hi', complete: model.complete, metadata }
  expect([Settings.llm.supportToolCall, Settings.llm.supportToolCall]).toEqual([true, true])
})

it('refuses a setting that would have no effect', () => {
  expect(() => Object.assign(Settings, { chunkSize: 512 })).toThrow('SentenceSplitter')
})

it('calls a deployment on Azure with its key', async () => {
  const calls: unknown[] = []
  const fetch = async (url: unknown, { headers, body }: RequestInit = {}) => {
    calls.push([
      String(url),
      new Headers(headers).get('authorization'),
      JSON.parse(String(body)).model,
    ])
    return Response.json({ choices: [{ message: { content: 'Hi' } }], data: [{ embedding: [1] }] })
  }
  const options = {
    model: 'base',
    azure: { endpoint: 'http://127.0.0.1:1/', apiKey: 'secret', deployment: 'mine' },
    additionalSessionOptions: { fetch },
  }
  await new OpenAI(options).complete({ prompt: 'Hello' })
  await new OpenAIEmbedding(options).getTextEmbedding('Hello')
  expect(calls).toEqual([
    ['http://127.0.0.1:1/openai/v1/chat/completions', 'Bearer secret', 'mine'],
    ['http://127.0.0.1:1/openai/v1/embeddings', 'Bearer secret', 'mine'],
  ])
})

it('does not turn to OpenAI when the endpoint on Azure is missing', () => {
  vi.stubEnv('AZURE_OPENAI_ENDPOINT', '')
  expect(() => new OpenAI({ azure: { apiKey: 'secret' } })).toThrow('AZURE_OPENAI_ENDPOINT')
})

it('suggests next questions', async () => {
  Settings.llm = scriptedModel(['1. And a tui?'])
  expect(await generateNextQuestions([{ role: 'user', content: 'Cria?' }])).toEqual(['And a tui?'])
})
