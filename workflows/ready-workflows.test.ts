import { describe, expect, it } from 'vitest'
import { runChat } from '../test/chat-run.ts'
import { temporaryProject } from '../test/temporary-folder.ts'
import { readyWorkflows } from './index.ts'

const entries = Object.entries(readyWorkflows).map(([name, { description, factory }]) => ({
  name,
  needsModel: description.includes('Needs a model'),
  build: () => factory({ id: 'chat', messages: [] }),
}))

it.each(entries)('$name is a valid workflow', ({ build }) => {
  expect(() => build().validate()).not.toThrow()
})

describe('with no model', () => {
  it.each(entries.filter((entry) => entry.needsModel))(
    '$name says how to set one',
    async ({ build }) => {
      await expect(runChat(build(), 'Hello')).rejects.toMatchObject({
        code: 'no_model',
        message: expect.stringContaining('OPENAI_API_KEY'),
      })
    },
  )

  it.each(entries.filter((entry) => !entry.needsModel))(
    '$name works on an empty project',
    async ({ name, build }) => {
      temporaryProject()
      expect((await runChat(build(), 'Hello')).stop?.result).toMatch(
        name === 'leave' ? /How many days/ : /found no passage/,
      )
    },
  )
})
