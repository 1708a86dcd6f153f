import { createAnthropic } from '@ai-sdk/anthropic'
import { createGoogleGenerativeAI } from '@ai-sdk/google'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { z } from 'zod'
import { withScope } from '../../lib/core/scope.ts'
import {
  agent,
  type ChatMessage,
  fallback,
  openai,
  requireLlm,
  structuredOutput,
  toEmbeddingModel,
  tool,
} from '../../lib/index.ts'
import { testChat } from '../../lib/testing/index.ts'
import { documentChat } from '../../workflows/index.ts'
import { CannedIndex, passage } from '../canned-index.ts'
import { runChat } from '../chat-run.ts'
import { heard, streamed } from '../model-call.ts'
import { embedWords } from '../scripted-reply.ts'
import { standInForTest, useStandIn } from './for-test.ts'
import {
  anthropic,
  apiKey,
  chatCompletions,
  gemini,
  type Protocol,
  responses,
  type Script,
} from './index.ts'

const onResponses: Protocol = {
  ...responses,
  environment: (origin) => ({ ...responses.environment(origin), OPENAI_API: 'responses' }),
}
const providers = [
  ['Responses', onResponses, 'gpt-6-luna'],
  ['Chat Completions', chatCompletions, 'vendor/strict'],
  ['Anthropic', anthropic, 'claude-sonnet-5-5'],
  ['Gemini', gemini, 'gemini-3.8-flash'],
] as const

const index = new CannedIndex([passage('a', 'Returns take 30 days.')])
const user = (content: ChatMessage['content']): ChatMessage => ({ role: 'user', content })
const weather = tool({
  name: 'weather',
  description: 'Gives the weather',
  parameters: z.object({ town: z.string(), days: z.number().optional() }),
  execute: ({ town }) => `Rain in ${town}`,
})
const forecaster: Script = ({ tools, results }) => {
  if (results.length > 0 || tools.length === 0) return results.join(', ') || 'No idea'
  const toolCalls = ['Oslo', 'Lyon'].map((town) => ({ name: 'weather', args: { town } }))
  return { reasoning: 'Two towns, so two calls.', text: 'Looking.', toolCalls }
}

/** A question, the calls that the environment's model makes and their results, through JSON. */
async function storedRound(stream = true): Promise<ChatMessage[]> {
  const params = { messages: [user('Weather?')], tools: [weather] }
  const { message } = await (stream ? streamed(requireLlm(), params) : requireLlm().chat(params))
  const results = message.options!.toolCall!.map(({ id }) => ({
    ...user('Rain'),
    options: { toolResult: { id, result: 'Rain', isError: false } },
  }))
  return JSON.parse(JSON.stringify([...params.messages, message, ...results]))
}

describe.each(providers)('%s, set up by the environment alone', (_, protocol, model) => {
  test('gives a cited answer, with its reasoning apart and its usage counted', async () => {
    const { refusals } = await useStandIn(protocol)
    const { result, reasoning, spans } = await heard(() =>
      runChat(documentChat({ index }), 'How long?'),
    )
    expect(result.stop?.result).toBe('Returns take 30 days. [citation:a]')
    expect(reasoning).toBe(
      'The documents should say. I will search them.The first passage answers it.',
    )
    const span = { name: model, status: 'success', usage: { inputTokens: 10, outputTokens: 5 } }
    expect(spans).toMatchObject([span, span])
    expect(refusals).toEqual([])
  })

  test('keeps what signs parallel calls, streamed or not', async () => {
    const { refusals } = await useStandIn(protocol, forecaster)
    expect((await agent({ tools: [weather] }).run('Weather?')).result).toBe(
      'Rain in Oslo, Rain in Lyon',
    )
    const messages = await storedRound(false)
    expect((await requireLlm().chat({ messages, tools: [weather] })).message.content).toBe(
      'Rain, Rain',
    )
    expect(refusals).toEqual([])
  })

  test('goes on after answers that failed, with or without their calls', async () => {
    const { refusals } = await useStandIn(protocol, forecaster)
    const [question, calls] = await storedRound()
    const chatHistory = [
      user('One'),
      { role: 'assistant' as const, content: '' },
      question!,
      calls!,
    ]
    expect((await agent().run('Well?', { chatHistory })).result).toBe('No idea')
    expect(refusals).toEqual([])
  })

  test('goes on after a message that is blank, or has a blank part', async () => {
    const { refusals } = await useStandIn(protocol, () => 'Yes')
    const answer = { role: 'assistant' as const, content: 'Pardon?' }
    const parts = ['', ' \n', 'Well?'].map((text) => ({ type: 'text' as const, text }))
    const messages = [user(''), answer, user(' '), answer, user(parts)]
    expect((await streamed(requireLlm(), { messages })).text).toBe('Yes')
    expect(refusals).toEqual([])
  })

  test("gets the reasoning of a chat's last answer back, and shows it to no one", async () => {
    const { requests, refusals } = await useStandIn(protocol, () => ({
      reasoning: 'Hmm',
      text: 'Yes',
    }))
    const chat = testChat({ workflow: () => agent(), suggestNextQuestions: false })
    onTestFinished(chat.close)
    await chat.send('One')
    await chat.send('Two')
    expect(JSON.stringify(requests.at(-1)?.body)).toContain('Hmm')
    expect(JSON.stringify(await chat.messages())).not.toContain('Hmm')
    expect(refusals).toEqual([])
  })

  test.each(providers)('takes over a round that %s began', async (_, other) => {
    await useStandIn(other, forecaster)
    const messages = await storedRound()
    await useStandIn(protocol, (asked) => JSON.stringify(asked))
    expect((await streamed(requireLlm(), { messages, tools: [weather] })).text).toContain('Rain')
    const later = [...messages, { role: 'assistant' as const, content: 'Wet' }, user('And now?')]
    expect((await streamed(requireLlm(), { messages: later })).text).toContain('And now?')
  })

  test('gives structured output', async () => {
    const { requests, refusals } = await useStandIn(protocol, () => '{"town":"Paris"}')
    const schema = z.object({ town: z.string() })
    expect(await structuredOutput({ schema, messages: [user('Where?')] })).toEqual({
      town: 'Paris',
    })
    expect(JSON.stringify(requests.at(-1)?.body)).toContain('"required":["town"]')
    expect(refusals).toEqual([])
  })

  test('is sent an image by its real type, and no HEIC', async () => {
    const { requests, refusals } = await useStandIn(protocol, () => 'A dot')
    const urls = [
      'data:image/jpeg;base64,iVBORw0KGgoAAAAN',
      'data:image/heic;base64,AAAAGGZ0eXBoZWlj',
    ]
    const messages = [user(urls.map((url) => ({ type: 'image_url', image_url: { url } })))]
    const { notices } = await heard(() => streamed(requireLlm(), { messages }))
    expect(JSON.stringify(requests.at(-1)?.body)).toMatch(/image\/png.*iVBORw0KGgoAAAAN/)
    expect(notices).toEqual([expect.stringContaining('HEIC')])
    expect(refusals).toEqual([])
  })

  test('fails when its stream is cut', async () => {
    await useStandIn(protocol, () => ({ text: 'One two three', isCut: true }))
    await expect(streamed(requireLlm())).rejects.toMatchObject({ code: 'model_interrupted' })
  })

  test('waits out a rate limit, and gives the reason for a refusal', async () => {
    const errors = [
      { status: 429, message: 'Slow down' },
      { status: 400, message: 'Not on Sundays' },
    ]
    await useStandIn(protocol, () => ({ error: errors.shift() }))
    const { result, news } = await heard(() => streamed(requireLlm()).catch((error) => error))
    expect(result.message).toMatch(/refused the request: Not on Sundays$/)
    expect(news).toMatchObject([
      { kind: 'wait', reason: expect.stringContaining('rate limit') },
      { kind: 'end' },
    ])
  })
})

test.each([
  ['OPENAI_API_KEY', responses],
  ['ANTHROPIC_API_KEY', anthropic],
  ['GEMINI_API_KEY', gemini],
])('a wrong %s, or a wrong model, is named', async (variable, protocol) => {
  await useStandIn(protocol)
  vi.stubEnv('MODEL', 'retired')
  await expect(streamed(requireLlm())).rejects.toThrow(/"retired" was not found.*Check MODEL/)
  vi.stubEnv(variable, 'wrong')
  await expect(streamed(requireLlm())).rejects.toThrow(`rejected the API key. Check ${variable}.`)
})

test.each([
  [onResponses, { reasoning: { effort: 'low' } }],
  [chatCompletions, { reasoning_effort: 'low' }],
  [anthropic, { output_config: { effort: 'low' } }],
  [gemini, { generationConfig: { thinkingConfig: { thinkingLevel: 'low' } } }],
])('REASONING_EFFORT reaches provider %#', async (protocol, body) => {
  const { requests } = await useStandIn(protocol)
  vi.stubEnv('REASONING_EFFORT', 'low')
  await streamed(requireLlm())
  expect(requests).toMatchObject([{ body }])
})

test('an effort that Gemini refuses is sent only once', async () => {
  const { refusals } = await useStandIn(gemini)
  vi.stubEnv('MODEL', 'gemini-2.5-flash')
  vi.stubEnv('REASONING_EFFORT', 'low')
  await streamed(requireLlm())
  await streamed(requireLlm())
  expect(refusals).toHaveLength(1)
})

test("the provider's own packages work as `llm`, behind a fallback, and as `embedModel`", async () => {
  const down = await standInForTest(anthropic, (asked) =>
    asked.results[0] ? { error: { status: 529, message: 'Overloaded' } } : forecaster(asked),
  )
  const up = await standInForTest(gemini, forecaster)
  const claude = createAnthropic({ apiKey, baseURL: `${down.origin}/v1` })('claude-sonnet-5-5')
  const google = createGoogleGenerativeAI({ apiKey, baseURL: `${up.origin}/v1beta` })
  const app = { root: '.', models: { llm: fallback(claude, google('gemini-3.8-flash')) } }
  const { result } = await withScope({ app }, () => agent({ tools: [weather] }).run('Weather?'))
  expect(result).toBe('Rain in Oslo, Rain in Lyon')
  expect([down.refusals, up.refusals]).toEqual([['Overloaded'], []])

  const embedder = toEmbeddingModel(google.embedding('gemini-embedding-001'))
  const texts = Array.from({ length: 65 }, (_, at) => `text ${at}`)
  expect(await embedder.getTextEmbeddingsBatch(texts)).toEqual(texts.map(embedWords))
})

describe('OpenAI', () => {
  const redirectedTo =
    (origin: string): typeof fetch =>
    (url, init) =>
      fetch(origin + new URL(String(url)).pathname.replace('/openai', ''), init)

  test('is left for the Responses API when a compatible server asks for that, and stores nothing', async () => {
    const { requests, refusals } = await useStandIn(responses, forecaster)
    await agent({ tools: [weather] }).run('Weather?')
    expect(requests.map(({ path }) => path)).toEqual([
      '/v1/chat/completions',
      '/v1/responses',
      '/v1/responses',
    ])
    expect(requests[2]?.body).toMatchObject({
      store: false,
      input: expect.arrayContaining([
        expect.objectContaining({ type: 'reasoning', encrypted_content: expect.any(String) }),
        { role: 'assistant', content: 'Looking.', phase: 'commentary' },
      ]),
    })
    expect(refusals).toHaveLength(1)
  })

  test('stays on the API that was named', async () => {
    await useStandIn(responses, forecaster)
    await expect(
      agent({ llm: openai({ api: 'chat' }), tools: [weather] }).run('Weather?'),
    ).rejects.toThrow('use /v1/responses')
  })

  test.each([
    ['https://api.openai.com/v1', {}, { max_output_tokens: 50 }],
    ['https://shop.openai.azure.com', {}, { max_output_tokens: 50 }],
    [
      'https://shop.openai.azure.com/openai/v1/',
      { api: 'chat' as const },
      { max_completion_tokens: 50 },
    ],
    [
      'https://api.openai.com/v1',
      { additionalChatOptions: { seed: 1 } },
      { max_completion_tokens: 50, seed: 1 },
    ],
  ])('at %s with %j is sent %j', async (baseURL, options, body) => {
    const { origin, requests } = await standInForTest(responses)
    const additionalSessionOptions = { fetch: redirectedTo(origin) }
    await streamed(openai({ ...options, baseURL, apiKey, maxTokens: 50, additionalSessionOptions }))
    expect(requests).toMatchObject([{ body: { ...body, model: 'gpt-6-luna' } }])
  })

  test.each([
    [
      {
        api: 'responses',
        model: 'gpt-6.2-astra',
        temperature: 0,
        topP: 1,
        reasoningEffort: 'none',
      },
      3,
    ],
    [{ api: 'responses', model: 'gpt-4.1-mini', reasoningEffort: 'low' }, 1],
    [{ api: 'chat', maxTokens: 5 }, 1],
  ] as const)('refuses each parameter of %j only once', async (options, count) => {
    const { refusals } = await useStandIn(responses)
    const llm = openai(options)
    await streamed(llm)
    await streamed(llm)
    expect(refusals).toHaveLength(count)
  })

  test('is asked again without reasoning that it cannot decrypt', async () => {
    const { refusals } = await useStandIn(onResponses, forecaster)
    const stored = JSON.stringify(await storedRound()).replace(/(?<="encrypted_content":")/, 'x')
    expect((await streamed(requireLlm(), { messages: JSON.parse(stored) })).text).toBe('Rain, Rain')
    expect(refusals).toEqual([expect.stringContaining('could not be verified')])
  })
})
