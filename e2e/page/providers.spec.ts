import {
  anthropic,
  chatCompletions,
  gemini,
  responses,
  startStandIn,
  type StandIn,
} from '../../test/providers/index.ts'
import { expect, expectAccessible, serve, test } from '../support/index.ts'

const providers = {
  Responses: responses,
  'Chat Completions': chatCompletions,
  Anthropic: anthropic,
  Gemini: gemini,
}

for (const [name, protocol] of Object.entries(providers)) {
  test.describe(name, { tag: '@slow' }, () => {
    const env: Record<string, string> = {}
    let standIn: StandIn
    test.beforeAll(async () => {
      standIn = await startStandIn(protocol)
      Object.assign(env, standIn.environment, protocol === responses && { OPENAI_API: 'responses' })
    })
    test.afterAll(() => standIn.close())
    // As `npm start` runs it.
    serve({ entry: 'index.ts', fromSource: true, copy: ['data'], env })

    test('thinks, searches and cites, and takes a second turn', async ({ page, chat }) => {
      await chat.open()
      await chat.ask('How long do I have to return an item?')
      await expect(chat.answer.getByRole('button', { name: /^Source 1:/ }).first()).toBeVisible()
      await expect(chat.answer).not.toContainText('I will search them')
      await chat.answer.getByRole('button', { name: 'Thinking' }).first().click()
      await expect(chat.answer).toContainText('I will search them')
      await expectAccessible(page)

      await chat.ask('What does shipping cost?')
      await expect(chat.answer.getByRole('button', { name: /^Source 1:/ }).first()).toBeVisible()
      expect(standIn.refusals).toEqual([])
    })
  })
}
