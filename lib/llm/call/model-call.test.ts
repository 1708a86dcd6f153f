import sharp from 'sharp'
import { describe, expect, test } from 'vitest'
import { heard, streamed } from '../../../test/model-call.ts'
import { modelForTest } from '../../../test/model-for-test.ts'
import { standInForTest } from '../../../test/providers/for-test.ts'
import { ollama } from '../../../test/providers/index.ts'
import { deltaChunk } from '../../../test/scripted-reply.ts'
import { agent } from '../../agent/index.ts'
import { withScope } from '../../core/scope.ts'
import { scriptedModel } from '../../testing/scripted-model.ts'
import { tool } from '../../tools/tool.ts'
import { openai } from '../openai/openai.ts'
import type { ChatMessage } from '../types.ts'

const user = (content: ChatMessage['content']): ChatMessage => ({ role: 'user', content })
const assistant = (content: string): ChatMessage => ({ role: 'assistant', content })
const history = Array.from({ length: 100 }, (_, turn) => [
  user(`Question ${turn}`),
  assistant('word '.repeat(200)),
]).flat()

describe('a reply that is no answer', () => {
  test.each([
    { text: '' },
    { text: ' \n' },
    { text: '<think>and so on' },
    { reasoning: 'Hm' },
    { finishReason: 'error' },
    { finishReason: 'insufficient_system_resource' },
  ])('is asked for again, and then is an error: %j', async (reply) => {
    expect((await streamed(scriptedModel([reply, 'Yes']))).text.trim()).toBe('Yes')
    await expect(streamed(scriptedModel(() => reply, { maxRetries: 0 }))).rejects.toThrow(
      /no text|stopped before/,
    )
  })

  test('still counts in the usage', async () => {
    const usage = { inputTokens: 3, outputTokens: 2 }
    const { spans } = await heard(() =>
      streamed(scriptedModel([{ usage }, { text: 'Yes', usage }])),
    )
    expect(spans).toMatchObject([{ usage: { inputTokens: 6, outputTokens: 4 } }])
  })

  test.each([
    ['model_length', 'length limit'],
    ['content_filter: RECITATION', 'content filter'],
  ])('is marked as cut when a server ends it with %s', async (finishReason, notice) => {
    const { llm } = await modelForTest([{ text: 'One', finishReason }])
    expect((await agent({ llm }).run('Hi')).result).toContain(notice)
  })

  test('is an error if it broke off after some text', async () => {
    const llm = scriptedModel([{ text: 'One', finishReason: 'error' }, 'Again'])
    await expect(streamed(llm)).rejects.toThrow('stopped before the answer was finished')
  })

  test('comes with a notice to code that reads it whole', async () => {
    const { result, notices } = await heard(() =>
      scriptedModel(['', '']).complete({ prompt: 'Hi' }),
    )
    expect([result.text, notices]).toEqual(['', [expect.stringContaining('no text')]])
  })

  test('says so when reasoning used up the length limit', async () => {
    const llm = scriptedModel([{ text: '<think>and so on', finishReason: 'length' }])
    expect((await agent({ llm }).run('Hi')).result).toMatch(/^\*The answer was cut off/)
  })
})

test('a call that the length limit cut off after its name does not run', async () => {
  const calls: unknown[] = []
  const purge = tool({
    name: 'purge',
    description: 'Deletes the drafts that match, or all of them',
    parameters: { type: 'object', properties: { match: { type: 'string' } } },
    execute: (input) => calls.push(input),
  })
  const llm = scriptedModel([
    { toolCalls: [{ name: 'purge', args: '' }], finishReason: 'length' },
    { toolCalls: [{ name: 'purge', args: { match: 'old' } }] },
    'Done.',
  ])
  await agent({ llm, tools: [purge] }).run('Delete the old drafts')
  expect(calls).toEqual([{ match: 'old' }])
})

test('reasoning with only a closing tag is taken back once, and expected from then on', async () => {
  const llm = scriptedModel([
    'Two and two.\n</think>\n\nFour',
    'Easy. </think> Five',
    'Six',
    'Seven eight',
  ])
  const first = await heard(() => agent({ llm }).run('Sum?'))
  expect(first.result.result).toBe('Four')
  expect(first.news).toContainEqual(
    expect.objectContaining({ kind: 'retract', text: 'Two and two.\n' }),
  )

  const second = await heard(() => streamed(llm))
  expect(second.result.chunks.map(({ delta }) => delta).join('')).toBe('Five')
  expect(second.reasoning).toBe('Easy. ')
  expect((await streamed(llm)).text).toBe('Six')
  expect((await streamed(llm)).chunks[0]?.delta).toBe('Seven ')
})

test('usage that is not reported, or is all zero, is unknown', async () => {
  const choices = [{ message: { content: 'Yes' } }]
  const usage = { prompt_tokens: 0, completion_tokens: 0 }
  const { llm } = await modelForTest([{ body: { choices } }, { body: { choices, usage } }])
  const { result, spans } = await heard(async () => [
    await llm.complete({ prompt: 'Hi' }),
    (await streamed(llm)).last,
  ])
  expect([...result, ...spans].map((each) => each.usage)).toEqual(Array(4).fill(undefined))
})

test.each([
  { reasoning_content: 'and so on ' },
  { content: '<think>and so on ' },
  { tool_calls: [{ index: 0, function: { arguments: 'and so on ' } }] },
  { reasoning_details: [{ type: 'reasoning.encrypted', data: 'and so on ' }] },
])('an endless %j ends at the byte limit', async (delta) => {
  const { llm, requests } = await modelForTest([
    { chunks: Array(200).fill(deltaChunk(delta)), end: 'hang' },
  ])
  const reading = withScope({ maxReplyBytes: 1000 }, () => streamed(llm))
  await expect(reading).rejects.toMatchObject({ code: 'output_too_large' })
  await expect.poll(() => requests[0]?.aborted).toBe(true)
})

describe('a prompt that is too large', () => {
  const perMinute = 'Request too large for m on tokens per min (TPM): Limit 6000, Requested 26000.'

  test.each([
    { status: 429, message: perMinute },
    { status: 413, message: perMinute },
    { status: 413 },
  ])('loses old turns after %j', async (error) => {
    const llm = scriptedModel(({ prompt }) => (prompt.length > 24_000 ? { error } : 'Yes'))
    const { result, notices } = await heard(() =>
      streamed(llm, { messages: [...history, user('Now?')] }),
    )
    expect([result.text, notices]).toEqual(['Yes', [expect.stringContaining('too long')]])
    expect(llm.requests.at(-1)?.prompt).toMatch(/^Question \d\d[^]*Now\?$/)
  })

  test("has the request's own words clipped by an agent, which says so, and by no one else", async () => {
    const llm = scriptedModel(({ prompt }) =>
      prompt.length > 24_000 ? { error: { status: 413 } } : 'Yes',
    )
    const prompt = `${'word '.repeat(20_000)}Well?`
    await expect(llm.complete({ prompt })).rejects.toMatchObject({
      code: 'context_length_exceeded',
    })
    const { notices } = await heard(() => agent({ llm }).run(prompt))
    expect(llm.requests.at(-1)?.prompt).toMatch(/clipped[^]*Well\?$/)
    expect(notices).toContainEqual(expect.stringContaining('only its start and its end'))
  })

  test('is fitted to the window that Ollama loads a model with, before it is sent', async () => {
    const { origin, requests } = await standInForTest(ollama({ window: 2048 }))
    const llm = openai({ baseURL: `${origin}/v1`, model: 'small' })
    await agent({ llm }).run('Now?', { chatHistory: history })
    expect(llm.metadata.contextWindow).toBe(2048)
    expect(requests.map(({ path }) => path)).toEqual([
      '/api/show',
      '/api/generate',
      '/v1/chat/completions',
    ])
    expect(JSON.stringify(requests[2]?.body).length).toBeLessThan(2048 * 4)
  })

  test.each([
    ['word '.repeat(9000), 4096, 1],
    ['word '.repeat(9000), 9010, 0],
    ['Достопримечательности '.repeat(1000), 3000, 0],
    [`a${' '.repeat(50_000)}b`, 400, 0],
  ])('is noticed when a server read far less of it (%#)', async (prompt, read, count) => {
    const body = { choices: [{ message: { content: 'Yes' } }], usage: { prompt_tokens: read } }
    const { llm } = await modelForTest([{ body }])
    expect((await heard(() => llm.complete({ prompt }))).notices).toHaveLength(count)
  })
})

describe('images', () => {
  const picture = (type: string, bytes: Buffer) =>
    user([
      { type: 'text', text: 'Look' },
      { type: 'image_url', image_url: { url: `data:${type};base64,${bytes.toString('base64')}` } },
    ])
  const canvas = (width: number) =>
    sharp({ create: { width, height: 600, channels: 3, background: 'red' } })
  const sent = (llm: ReturnType<typeof scriptedModel>) =>
    JSON.stringify(llm.requests.at(-1)?.messages)

  test('become JPEG when their format or their size is one that providers refuse', async () => {
    const llm = scriptedModel(() => 'Red')
    const huge = await canvas(3000).png({ compressionLevel: 0 }).toBuffer()
    for (const message of [
      picture('image/tiff', await canvas(10).tiff().toBuffer()),
      picture('image/png', huge),
    ]) {
      expect((await heard(() => streamed(llm, { messages: [message] }))).notices).toEqual([])
      expect(sent(llm)).toContain('data:image/jpeg;base64,/9j/')
      expect(sent(llm).length).toBeLessThan(100_000)
    }
  })

  test('are left out for a model of text alone, with a notice in their own turn', async () => {
    const error = { status: 404, message: 'No endpoints found that support image input' }
    const llm = scriptedModel([{ error }, 'One', 'Two'])
    const messages = [picture('image/png', await canvas(10).png().toBuffer())]
    expect((await heard(() => streamed(llm, { messages }))).notices).toEqual([
      'An image was left out: this model cannot see images.',
    ])
    messages.push(assistant('One'), user('More'))
    expect((await heard(() => streamed(llm, { messages }))).notices).toEqual([])
    expect(llm.requests[2]?.messages[0]?.content).toMatch(
      /^Look\n\n\[An attached image was left out/,
    )
  })

  test.each([
    { status: 400, message: 'Bad request' },
    { status: 500, message: 'this model is missing data required for image input' },
  ])('are left out when a request with them gets %j', async (error) => {
    const llm = scriptedModel(({ messages }) =>
      Array.isArray(messages[0]?.content) ? { error } : 'Yes',
    )
    const messages = [picture('image/png', Buffer.from('junk'))]
    const { result, notices } = await heard(() => streamed(llm, { messages }))
    expect([result.text, notices]).toEqual(['Yes', [expect.stringContaining('refused it')]])
  })

  test('that are broken do not keep later ones from the model', async () => {
    const broken = picture('image/png', Buffer.from('junk'))
    const llm = scriptedModel(({ messages }) =>
      JSON.stringify(messages).includes('anVuaw') ? { error: 'Could not process image' } : 'Red',
    )
    const good = picture('image/png', await canvas(10).png().toBuffer())
    await streamed(llm, { messages: [broken, assistant('Hm'), good] })
    expect(sent(llm)).toContain('iVBOR')
  })
})

test('a template with no system role, or no greeting, gets plain turns', async () => {
  const llm = scriptedModel(({ messages }) =>
    messages[0]?.role === 'user' ? 'Yes' : { error: 'System role not supported' },
  )
  await streamed(llm, {
    messages: [{ role: 'system', content: 'Be brief' }, assistant('Hello'), user('Hi')],
  })
  expect(llm.requests[1]?.messages).toEqual([user('Be brief'), assistant('Hello'), user('Hi')])
})

describe('a model that wants reasoning on every answer', () => {
  const message = 'The `reasoning_content` in the thinking mode must be passed back to the API.'
  const messages = [user('One'), assistant('Written by another model'), user('Two')]

  test('gets some on the answers that had none', async () => {
    const llm = scriptedModel(({ messages }) =>
      messages[1]?.options?.reasoningContent ? 'Yes' : { error: message },
    )
    expect((await streamed(llm, { messages })).text).toBe('Yes')
  })

  test('is not asked for ever if that does not help', async () => {
    const llm = scriptedModel(() => ({ error: message }))
    await expect(streamed(llm, { messages })).rejects.toThrow(message)
  })
})

test.each([400, 500])(
  'half of an emoji, which a server refuses with %i, is replaced',
  async (status) => {
    const llm = scriptedModel(({ prompt }) =>
      prompt.isWellFormed() ? prompt : { error: { status } },
    )
    const half = 'Hi 🦙'.slice(0, -1)
    const messages = [user(half), assistant('Yes?'), user([{ type: 'text', text: half }])]
    expect((await llm.chat({ messages })).message.content).toBe('Hi \ufffd\nYes?\nHi \ufffd')
  },
)
