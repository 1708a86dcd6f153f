import { expect, it } from 'vitest'
import { outgoingParts } from './outgoing-parts.ts'

const text = { type: 'text', text: 'Yes' }
const answer = { type: 'data-human_response', data: { approved: true } }

it.each([
  ['Yes', [text]],
  [{ text: 'Yes' }, [text]],
  [{ role: 'user', parts: [answer] }, [answer]],
  [{ text: 'Yes', parts: [answer] }, [text, answer]],
  [{ content: 'Yes', parts: [text] }, [text]],
  [
    { content: 'Yes', annotations: [{ type: 'human_response', data: answer.data }] },
    [text, answer],
  ],
])('finds the parts of %j', (message, parts) => {
  expect(outgoingParts(message)).toEqual(parts)
})
