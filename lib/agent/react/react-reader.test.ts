import fc from 'fast-check'
import { expect, test } from 'vitest'
import { ReactReader } from './react-reader.ts'

function read(deltas: string[]): { answer: string; calls: unknown } {
  const reader = new ReactReader()
  const streamed = deltas.map((delta) => reader.push(delta)).join('')
  const { delta, options } = reader.finish()
  const calls = options?.toolCall?.map(({ name, input }) => ({ name, input }))
  return { answer: streamed + delta, calls }
}

test('any reply reads the same however the stream cuts it', () => {
  const labels = [
    'Thought:',
    'Action:',
    'Action Input:',
    'Observation:',
    'Final Answer:',
    'Answer:',
  ]
  const piece = fc.constantFrom(...labels, '\n', '\n', '**', ' ', 'add', '{"a":1}', 'x'.repeat(30))
  const property = fc.property(fc.array(piece, { size: 'medium' }), (pieces) => {
    const whole = read([pieces.join('')])
    expect(read(pieces)).toEqual(whole)
    expect(read([...pieces.join('')])).toEqual(whole)
  })
  fc.assert(property, { seed: 1, numRuns: 500 })
})

test('any arguments arrive, and an invented result is not shown', () => {
  const property = fc.property(fc.dictionary(fc.string(), fc.jsonValue()), (value) => {
    const json = JSON.stringify(value, null, 2)
    const reply = `Thought: hm\nAction: add\nAction Input: ${json}\nObservation: 3\nAnswer: 3`
    expect(read([...reply])).toEqual({
      answer: '',
      calls: [{ name: 'add', input: JSON.parse(json) }],
    })
  })
  fc.assert(property, { seed: 2 })
})
