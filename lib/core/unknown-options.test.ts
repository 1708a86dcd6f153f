import { expect, test } from 'vitest'
import { warningsForTest } from '../../test/warnings-for-test.ts'
import { warnOfUnknownOptions } from './unknown-options.ts'

const known = ['title', 'timeout', 'systemPrompt', 'llm', 'tools', 'toolNamePrefix']

test.each([
  ['titel', 'Did you mean "title"?'],
  ['system_prompt', 'Did you mean "systemPrompt"?'],
  ['timeoutMs', 'Did you mean "timeout"?'],
  ['prefix', 'Did you mean "toolNamePrefix"?'],
  ['tool', 'Did you mean "tools"?'],
  ['model', 'Did you mean "llm"?'],
  ['url', `The options are: ${known.join(', ')}.`],
  ['constructor', `The options are: ${known.join(', ')}.`],
])('%s gets the advice: %s', (name, advice) => {
  const warnings = warningsForTest()
  warnOfUnknownOptions('page()', { [name]: 1 }, known, { model: 'llm' })
  expect(warnings).toEqual([`The option "${name}" of page() has no effect. ${advice}`])
})

test('a name is reported once for each place', () => {
  const warnings = warningsForTest()
  for (const where of ['a()', 'a()', 'b()']) warnOfUnknownOptions(where, { colour: 1 }, known)
  expect(warnings).toEqual([expect.stringContaining('a()'), expect.stringContaining('b()')])
})

test('real options, and those left undefined, pass in silence', () => {
  const warnings = warningsForTest()
  warnOfUnknownOptions('quiet()', { title: 'Shop', colour: undefined }, known)
  expect(warnings).toEqual([])
})
