import { afterEach, expect, test, vi } from 'vitest'
import { modelForTest } from '../../test/model-for-test.ts'
import { warningsForTest } from '../../test/warnings-for-test.ts'
import { openai } from './openai/openai.ts'
import { requireLlm, Settings } from './settings.ts'

const elsewhere = 'https://models.example/v1'

afterEach(() => {
  vi.unstubAllEnvs()
  Settings.llm = undefined
})

test('there is no model without a key or a base URL', () => {
  vi.stubEnv('OPENAI_API_KEY', ' ')
  expect([Settings.llm, Settings.embedModel]).toEqual([undefined, undefined])
  expect(() => requireLlm()).toThrow(/OPENAI_API_KEY.*OPENAI_BASE_URL/)
})

test('a model made before the environment was loaded still uses it', async () => {
  const early = openai('early')
  const { url, requests } = await modelForTest(['one', 'two'])
  vi.stubEnv('OPENAI_BASE_URL', url)
  vi.stubEnv('MODEL', 'named')
  await early.complete({ prompt: 'Hi' })
  await requireLlm().complete({ prompt: 'Hi' })
  expect(requests.map(({ model }) => model)).toEqual(['early', 'named'])
})

test('an assigned model wins, and null means none', () => {
  vi.stubEnv('OPENAI_BASE_URL', elsewhere)
  Settings.llm = openai('chosen')
  expect(Settings.llm?.metadata.model).toBe('chosen')
  Settings.llm = null
  expect(Settings.llm).toBeUndefined()
})

test.each([
  [{ OPENAI_API_KEY: 'k' }, 'text-embedding-3-small'],
  [{ OPENAI_API_KEY: 'k', OPENAI_BASE_URL: 'https://api.openai.com/v1' }, 'text-embedding-3-small'],
  [{ OPENAI_API_KEY: 'k', OPENAI_BASE_URL: elsewhere }, undefined],
  [{ OPENAI_API_KEY: 'k', EMBEDDING_MODEL: 'none' }, undefined],
  [{ OPENAI_BASE_URL: elsewhere, EMBEDDING_MODEL: 'nomic' }, 'nomic'],
  [{ EMBEDDING_MODEL: 'local:Xenova/e5-small' }, 'local:Xenova/e5-small'],
])('%j gives the embedding model %s', (environment, model) => {
  for (const [name, value] of Object.entries(environment)) vi.stubEnv(name, value)
  expect(Settings.embedModel?.model).toBe(model)
})

test('the OpenAI settings come before the key of Anthropic, and that before the key of Gemini', () => {
  const models = ['GEMINI_API_KEY', 'ANTHROPIC_API_KEY', 'OPENAI_API_KEY'].map((name) => {
    vi.stubEnv(name, 'key')
    return Settings.llm?.metadata.model
  })
  expect(models.join()).toMatch(/^gemini-.*,claude-.*,gpt-/)
})

test.each(['8k', '32,768', '-1'])(
  'the window %s has no effect, and the log says so once',
  (given) => {
    const warnings = warningsForTest()
    vi.stubEnv('MODEL_CONTEXT_WINDOW', given)
    const llm = openai({ model: 'small', baseURL: 'http://127.0.0.1:1/v1' })
    expect([llm.metadata, llm.metadata]).toMatchObject(Array(2).fill({ contextWindow: 128_000 }))
    expect(warnings).toEqual([expect.stringContaining(`MODEL_CONTEXT_WINDOW=${given}`)])
  },
)
