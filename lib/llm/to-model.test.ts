import { Readable } from 'node:stream'
import { afterEach, describe, expect, test } from 'vitest'
import { heard, streamed } from '../../test/model-call.ts'
import { withScope } from '../core/scope.ts'
import { scriptedModel } from '../testing/scripted-model.ts'
import { fallback } from './fallback.ts'
import { requireLlm, Settings } from './settings.ts'
import { toLLM } from './to-model.ts'
import type { ChatMessage, LLM } from './types.ts'

const messages: ChatMessage[] = [{ role: 'user', content: 'Hi' }]
const usage = { inputTokens: 3, outputTokens: 2 }
const never = new Promise<never>(() => {})

afterEach(() => void (Settings.llm = undefined))

describe("a model of the user's own", () => {
  test('may stream or not, whichever it is asked for', async () => {
    const whole = toLLM({ chat: ({ messages }) => `${messages.length} message` })
    const pieces = toLLM({
      metadata: { model: 'mine' },
      async *chat() {
        yield '<think>hm</think>One '
        yield { delta: 'two', usage }
      },
    })
    expect((await streamed(whole)).text).toBe('1 message')
    const { result, spans, reasoning } = await heard(() => pieces.complete({ prompt: 'Hi' }))
    expect([result.text, reasoning]).toEqual(['One two', 'hm'])
    expect(spans).toMatchObject([{ name: 'mine', usage }])
  })

  test('may yield nothing in between, or bytes that are cut anywhere', async () => {
    const bytes = [...Buffer.from('é')].map((byte) => Uint8Array.of(byte))
    const llm = toLLM({ chat: () => Readable.from(['a', undefined, ...bytes]) })
    expect((await streamed(llm)).text).toBe('aé')
  })

  test.each([[undefined], [5], [{ content: 'Yes' }], [['Yes']], ['Yes'[Symbol.iterator]()]])(
    'is told what to return, not taken as silent, when it gives %j',
    async (reply) => {
      await expect(
        toLLM({ chat: () => reply as never }).complete({ prompt: 'Hi' }),
      ).rejects.toThrow('must return text')
    },
  )

  test("gets the run's signal, and cannot hold the run up by ignoring it", async () => {
    const run = new AbortController()
    let given: AbortSignal | undefined
    const llm = toLLM({
      async *chat({ signal }) {
        given = signal
        yield 'One'
        run.abort('stop')
        await never
      },
    })
    await expect(withScope({ signal: run.signal }, () => streamed(llm))).rejects.toBe('stop')
    expect(given?.aborted).toBe(true)
  })

  test('is stopped when its reader leaves, or when it is silent for too long', async () => {
    const signals: (AbortSignal | undefined)[] = []
    const llm = toLLM(
      {
        async *chat({ signal }) {
          signals.push(signal)
          yield 'One'
          await never
        },
      },
      { timeout: 20 },
    )
    for await (const { delta } of await llm.chat({ messages, stream: true })) if (delta) break
    await expect(streamed(llm)).rejects.toMatchObject({ code: 'model_timeout' })
    expect(signals.map((signal) => signal?.aborted)).toEqual([true, true])
  })

  test('keeps its identity, its class and its methods if it is a whole LLM', async () => {
    class Mine {
      metadata = { model: 'mine', contextWindow: 999, region: 'eu' }
      #asked: unknown[] = []
      async chat({ stream }: { stream?: boolean }) {
        this.#asked.push(stream)
        return { message: { role: 'assistant', content: 'chat' }, raw: 'theirs' }
      }
      async complete({ prompt }: { prompt: string }) {
        return { text: `${prompt} completed`, usage }
      }
      asked() {
        return this.#asked
      }
    }
    const mine = new Mine() as Mine & LLM
    Settings.llm = mine
    const llm = requireLlm() as typeof mine
    expect(Settings.llm).toBe(mine)
    expect([toLLM(mine) === llm, toLLM(llm) === llm, llm instanceof Mine]).toEqual([
      true,
      true,
      true,
    ])
    expect(llm.metadata).toEqual(mine.metadata)
    expect(await llm.chat({ messages, stream: false })).toMatchObject({ raw: 'theirs' })
    const { result, spans } = await heard(() => llm.complete({ prompt: 'Hi' }))
    expect([result.text, spans[0]?.usage, llm.asked()]).toEqual(['Hi completed', usage, [false]])
  })

  test('counts nothing twice, and retries nothing twice, if it calls one of ours', async () => {
    const inner = scriptedModel([
      { reasoning: 'Hm', text: 'Yes', usage },
      ...Array(9).fill({ error: { status: 503 } }),
    ])
    const outer = toLLM({
      async *chat(params) {
        yield* await inner.chat({ ...params, stream: true })
      },
    })
    const { spans, reasoning } = await heard(() => streamed(outer))
    expect([spans.map((span) => span.usage), reasoning]).toEqual([[usage], 'Hm'])
    await expect(streamed(outer)).rejects.toMatchObject({ code: 'model_unavailable' })
    expect(inner.requests).toHaveLength(5)
  })
})

test.each(['v2', 'v3', 'v4'] as const)(
  'an AI SDK model of %s is spoken to in its own terms',
  async (version) => {
    const isOld = version === 'v2'
    const ending = {
      finishReason: isOld ? 'content-filter' : { unified: 'content-filter' },
      usage: isOld ? usage : { inputTokens: { total: 3 }, outputTokens: { total: 2 } },
    }
    let options: unknown
    const llm = toLLM({
      specificationVersion: version,
      provider: 'test',
      modelId: 'test',
      doStream: () => never,
      doGenerate: async (given) => (
        (options = given),
        { content: [{ type: 'text', text: 'A dot' }], ...ending }
      ),
    })
    const data = 'iVBORw0KGgo='
    const prompt = [
      { type: 'image_url' as const, image_url: { url: `data:image/png;base64,${data}` } },
    ]
    expect(await llm.complete({ prompt })).toEqual({
      text: 'A dot',
      finishReason: 'content_filter',
      usage,
    })
    const file = {
      type: 'file',
      mediaType: 'image/png',
      data: version === 'v4' ? { type: 'data', data } : data,
    }
    expect(options).toMatchObject({ prompt: [{ role: 'user', content: [file] }] })
  },
)

test.each([['gpt'], [{}], [() => {}], [{ specificationVersion: 'v1', doStream() {} }]])(
  '%j is refused as a model',
  (source) => {
    expect(() => toLLM(source as never)).toThrow(expect.objectContaining({ code: 'invalid_model' }))
  },
)

test("an application's models come before the assigned ones", () => {
  const [assigned, own] = [scriptedModel(), scriptedModel()]
  Settings.llm = assigned
  const inApp = (llm?: LLM | null) =>
    withScope({ app: { root: '.', models: { llm } } }, () => Settings.llm)
  expect(inApp(own)).toBe(own)
  expect(inApp()).toBe(assigned)
  expect(inApp(null)).toBeUndefined()
})

describe('a fallback', () => {
  test('moves on at once, whether a model fails before or during its reasoning', async () => {
    const models = [
      scriptedModel(() => ({ error: { status: 429, retryAfterMs: 50_000 } }), { model: 'a' }),
      scriptedModel(() => ({ reasoning: 'Hm', error: { status: 500 } }), { model: 'b' }),
      scriptedModel(() => '', { model: 'c' }),
      scriptedModel(() => 'Yes', { model: 'd' }),
    ] as const
    const llm = fallback(...models)
    const { result, spans } = await heard(() => streamed(llm))
    expect(result.text).toBe('Yes')
    expect(spans.map(({ name, status }) => name + status[0])).toEqual(['ae', 'be', 'ce', 'ds'])
    expect((await llm.complete({ prompt: 'Hi' })).text).toBe('Yes')
  })

  test('does not follow text, or a stop', async () => {
    const spare = scriptedModel(['Again'])
    const broken = scriptedModel([{ text: 'One', error: { status: 500 } }])
    await expect(streamed(fallback(broken, spare))).rejects.toMatchObject({
      code: 'model_unavailable',
    })
    await expect(
      streamed(fallback(broken, spare), { signal: AbortSignal.abort('stop') }),
    ).rejects.toBe('stop')
    expect(spare.requests).toEqual([])
  })
})
