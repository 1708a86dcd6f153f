import { expect, test } from 'vitest'
import { chooseModel, preferences } from './model-catalogue.ts'

test.each([
  [
    'openai',
    ['gpt-4.1-mini', 'gpt-5.6-luna', 'gpt-6.2-sol', 'gpt-6.10-luna', 'gpt-6.9-luna'],
    'gpt-6.10-luna',
  ],
  ['openai', ['babbage-002', 'gpt-4.1-mini', 'gpt-6.2-astra'], 'gpt-6.2-astra'],
  ['openai', ['meta/llama', 'openai/gpt-6-luna'], 'openai/gpt-6-luna'],
  [
    'anthropic',
    ['claude-sonnet-4-20250514', 'claude-sonnet-5', 'claude-sonnet-4-6'],
    'claude-sonnet-5',
  ],
  ['gemini', ['gemini-2.5-flash', 'gemini-4-flash-image', 'gemini-3.8-flash'], 'gemini-3.8-flash'],
] as const)('of the %s models %j, %s is the default', (vendor, offered, chosen) => {
  expect(chooseModel([...offered], preferences[vendor])).toBe(chosen)
})
