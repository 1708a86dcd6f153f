import fc from 'fast-check'
import { expect, test } from 'vitest'
import { WrittenCallFilter } from './written-call-filter.ts'

function read(text: string, cuts: number[] = []) {
  const starts = [0, ...cuts.toSorted((a, b) => a - b)]
  const filter = new WrittenCallFilter(['search', 'now'])
  const pieces = starts.map((start, index) => filter.push(text.slice(start, starts[index + 1])))
  const { text: rest, calls } = filter.finish('')
  return { shown: pieces.join('') + rest, calls: calls.map(({ name, input }) => [name, input]) }
}

function expectAlways(text: string, outcome: object): void {
  const property = fc.property(fc.array(fc.nat(text.length), { maxLength: 30 }), (cuts) => {
    expect(read(text, cuts)).toEqual(outcome)
  })
  fc.assert(property, { seed: 1, numRuns: 30, examples: [[[...Array(text.length).keys()]]] })
}

const json = '{"name": "search", "arguments": {"query": "a (b} c"}}'
const call = ['search', { query: 'a (b} c' }]

test.each([
  `<tool_call>\n${json}\n</tool_call>`,
  `<tool_call>${json}</tool_call>\nResult: {"days": 30}`,
  json,
  `[${json}]`,
  `\`\`\`json\n${json}\n\`\`\``,
  `[TOOL_CALLS] [${json}]`,
  '[TOOL_CALLS]search[ARGS]{"query": "a (b} c"}',
  '<|python_tag|>{"type": "function", "name": "search", "parameters": {"query": "a (b} c"}}',
  '{"tool_calls": [{"id": "1", "function": {"name": "search", "arguments": "{\\"query\\": \\"a (b} c\\"}"}}]}',
  '<function=search>{"query": "a (b} c"}</function>',
  '<tool_call>\n<function=search>\n<parameter=query>\na (b} c\n</parameter>\n</function>\n</tool_call>',
  '<tool_call>search\n<arg_key>query</arg_key>\n<arg_value>a (b} c</arg_value>\n</tool_call>',
  '<function_calls><invoke name="search"><parameter name="query">a (b} c</parameter></invoke>',
  '<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>search<｜tool▁sep｜>{"query": "a (b} c"}<｜tool▁call▁end｜>',
  '[search(query="a (b} c")]',
  "search(query='a (b} c')",
  '```tool_code\nprint(search(query="a (b} c"))\n```',
])('%j is a call, however it is split', (text) => {
  expectAlways(text, { shown: '', calls: [call] })
})

test.each([
  [`I will look.\n${json}\n{"name": "now"}`, 'I will look.\n', [call, ['now', {}]]],
  [
    '[search(query="a", limit=2, exact=True), now()]',
    '',
    [
      ['search', { query: 'a', limit: 2, exact: true }],
      ['now', {}],
    ],
  ],
  ['\n{"name": "browse", "arguments": {}}', '', [['browse', {}]]],
  ['{"name": "browse", "arguments": {}}', '', [['browse', {}]]],
  ['<tool_call>{"name": "search", "arguments": {"query', '', [['search', expect.any(String)]]],
  ['{"name": "search", "arguments": {"query', '', [['search', expect.any(String)]]],
])('%j shows %j, and its calls go to the agent', (text, shown, calls) => {
  expectAlways(text, { shown, calls })
})

test.each([
  'Returns take 30 days [citation:a]. See {this} and <b>that</b>.',
  '{"name": "Ada", "age": 36}',
  '{"name": "Login form", "input": "password"}',
  '{"name": "search", "description": "Finds things", "parameters": {}}',
  `Send\n\`\`\`json\n${json}\n\`\`\`\nto call the tool.`,
  `It looks like \`${json}\``,
  'The <tool_call> tag holds a call.',
  '```js\nsearch({ query: 1 })\n```',
  'search(query) is the function that you want.',
  'Send this:\n```json\n{"name": "get_weather", "arguments": {"city": "Oslo"}}\n```',
  'now',
])('%j stays text', (text) => {
  expectAlways(text, { shown: text, calls: [] })
})

test('a call that cannot be read is an error, not an answer', () => {
  expect(() => read('<tool_call>\n???')).toThrow('tool call that cannot be read')
})

test.each([
  String.raw`search(query='a\nb\'s "\u00e9" \\n \d')`,
  String.raw`search(query="a\nb\'s \"\u00e9\" \\n \d")`,
])("the escapes in %s are read as Python's", (text) => {
  expect(read(text).calls).toEqual([['search', { query: 'a\nb\'s "é" \\n \\d' }]])
})
