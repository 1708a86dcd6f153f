import { VectorStoreIndex } from 'flowhost'
import { expect, it } from 'vitest'
import { runChat } from '../../test/chat-run.ts'
import { quotePassages } from '../quote-passages.ts'

const products = {
  tent: 'The tent costs 200 euros. That cost includes pegs. Return a tent within 30 days.',
  stove: 'The stove costs 40 euros. It weighs 1 kg.',
  kayak:
    'Our touring kayak seats two and is stable on lakes. With paddles and a bag it costs 900 euros and weighs 22 kg.',
  shipping: 'Shipping costs 5 euros.',
  canoe: 'The canoe is made of cedar. Its price is 1,500 euros.',
  kanu: 'Das Schlauchboot hat zwei Sitze und ist auf Seen stabil. Mit Paddeln kostet das Boot 300 Euro.',
  zelt: 'Das Zelt kostet 200 Euro.',
}

async function quotedFirst(questions: string[], extra: string[] = []): Promise<string | undefined> {
  const index = await VectorStoreIndex.fromDocuments([
    ...Object.entries(products).map(([id_, text]) => ({ id_, text })),
    ...extra.map((text) => ({ text })),
  ])
  const chatHistory = questions.slice(0, -1).flatMap((content) => [
    { role: 'user' as const, content },
    { role: 'assistant' as const, content: 'This passage matches best: tent stove' },
  ])
  const { stop } = await runChat(quotePassages({ index }), {
    userInput: questions.at(-1)!,
    chatHistory,
  })
  return /— (\w+)/.exec(stop?.result ?? '')?.[1]
}

it.each([
  [['Do you sell kayaks?', 'what does it cost?'], 'kayak'],
  [['Do you sell kayaks?', 'How much does that cost?'], 'kayak'],
  [['Do you sell kayaks?', 'What does it cost?', 'And what does it weigh?'], 'kayak'],
  [['Tell me about the canoe', 'What does it cost?'], 'canoe'],
  [['Gibt es ein Schlauchboot?', 'Was kostet es?'], 'kanu'],
  [['Do you sell kayaks?', 'What does the stove cost?'], 'stove'],
  [['Do you sell kayaks?', 'How much does shipping cost?'], 'shipping'],
  [['Do you sell kayaks?', 'Is it possible to return a tent?'], 'tent'],
  [['Do you sell kayaks?', 'And the stove?', 'What does it weigh?'], 'stove'],
  [['Do you sell kayaks?', 'Who rules Mongolia?'], undefined],
  [['Do you sell quokkas?', 'What does it weigh?'], 'stove'],
])('after %j, quotes the passage on %s first', async (questions, expected) => {
  expect(await quotedFirst(questions)).toBe(expected)
})

it("finds the subject's passage behind many that match the question better", async () => {
  const others = Array.from({ length: 50 }, (_, number) => `Item ${number} costs little.`)
  const extra = [...others, 'A kayak is a narrow boat.']
  expect(await quotedFirst(['Do you sell touring kayaks?', 'What does it cost?'], extra)).toBe(
    'kayak',
  )
})
