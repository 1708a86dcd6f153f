import { expect, test } from 'vitest'
import { afterReload, emptyContent, withoutSent, withSentBack } from './draft-content.ts'

const file = (key: string) => ({ key, name: key, progress: 0.5 })
const sending = {
  ...emptyContent,
  text: 'Typed since',
  attachments: [file('b')],
  sent: { id: 'm', text: 'Sent', attachments: [file('a')] },
}

test('a message comes back once, before newer text, and leaves when it turns out to be stored', () => {
  const back = withSentBack(withSentBack(sending))
  expect(back).toMatchObject({ text: 'Sent\nTyped since', attachments: [file('a'), file('b')] })
  expect(withoutSent(back)).toEqual({ ...sending, sent: undefined })
})

test.each(['Sent today', 'Resent'])('a message reworded to "%s" stays', (text) => {
  expect(withoutSent({ ...withSentBack(sending), text }).text).toBe(text)
})

test('a reload says which upload it cut off', () => {
  const { attachments } = afterReload({ ...emptyContent, attachments: [file('a')] })
  expect(attachments[0]?.problem).toMatch(/interrupted/)
})
