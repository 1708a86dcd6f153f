import { expect, test } from 'vitest'
import { PromptTemplate } from './prompt-template.ts'

test('values stay text, and JSON in the template is left alone', () => {
  const prompt = new PromptTemplate({ template: '{a} {b} {"c": 1}' })
  expect(prompt.format({ a: '{b} $&', b: 0 })).toBe('{b} $& 0 {"c": 1}')
})

test('a missing value is named', () => {
  expect(() => new PromptTemplate('Hi {name}').format({})).toThrow('{name}')
})

test('only the declared variables are gaps, and some can be filled early', () => {
  const prompt = new PromptTemplate({ template: '{a} {b} {c}', templateVars: ['a', 'b'] })
  expect(prompt.partialFormat({ a: 1 }).format({ b: 2 })).toBe('1 2 {c}')
})

test('a declared variable may have any name', () => {
  const templateVars = ['user-name', '质问']
  const prompt = new PromptTemplate({ template: '{"to": {user-name}} {质问}', templateVars })
  expect(prompt.format({ 'user-name': 'Ada', 质问: 'Why?' })).toBe('{"to": Ada} Why?')
})
