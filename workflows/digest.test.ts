import { existsSync, readdirSync, readFileSync } from 'node:fs'
import type { DocumentArtifact } from 'flowhost'
import { expect, it } from 'vitest'
import { CannedIndex, passage } from '../test/canned-index.ts'
import { runChat } from '../test/chat-run.ts'
import { temporaryProject } from '../test/temporary-folder.ts'
import { digest } from './index.ts'

const found = [passage('a', 'Returns take 30 days.', { file_name: 'terms.pdf', page_number: 2 })]

async function ask(topic: string) {
  const asked = await runChat(digest({ index: new CannedIndex(found) }), topic)
  const { snapshot, questionId } = asked.paused!
  // The answer reaches a new workflow whose index is empty, as after a restart.
  const later = digest({ index: new CannedIndex([]) })
  const answer = (approved: boolean | string) =>
    runChat(later, { snapshot, answers: { [questionId]: { approved } } })
  return { asked, answer }
}

it('asks first, then saves a cited digest and sends it as an artifact and a file', async () => {
  temporaryProject()
  const { asked, answer } = await ask('Returns')
  expect(asked.parts('data-event')).toMatchObject([{ status: 'pending' }, { status: 'success' }])
  expect(asked.parts('data-save_digest')).toMatchObject([
    { topic: 'Returns', passages: 1, files: ['terms.pdf'], status: 'pending' },
  ])
  expect(existsSync('output')).toBe(false)

  const { parts } = await answer(true)
  const [file] = parts<{ filename: string; url: string }>('data-file')
  expect(file?.url).toBe(`/api/files/output/${file?.filename}`)
  expect(readFileSync(`output/${file?.filename}`, 'utf8')).toBe(
    '# Digest: Returns\n\n> Returns take 30 days.\n\n— terms.pdf, page 2\n',
  )
  expect(parts<DocumentArtifact>('data-artifact')[0]?.data).toMatchObject({
    content: expect.stringContaining('[citation:a]'),
    sources: [{ id: 'a' }],
  })
  expect(parts('data-save_digest')).toMatchObject([{ status: 'saved' }])
})

it('writes nothing when told no, or when the answer is unclear', async () => {
  temporaryProject()
  const { answer } = await ask('Returns')
  await expect(answer('maybe')).rejects.toMatchObject({ code: 'invalid_answer' })
  expect((await answer(false)).parts('data-save_digest')).toMatchObject([{ status: 'discarded' }])
  expect(existsSync('output')).toBe(false)
})

it('gives each digest its own safe name, and a repeated save the same one', async () => {
  temporaryProject()
  const topics = ['../../Crème\n<b>', '../../Crème\n<b>', '予算', 'long '.repeat(500)]
  for (const topic of topics) {
    const { answer } = await ask(topic)
    await answer(true)
    await answer(true)
  }
  expect(readdirSync('output')).toEqual(
    topics.map(() => expect.stringMatching(/^digest[a-z\d-]{17,60}\.md$/)),
  )
})

it('asks nothing when it found nothing', async () => {
  const { stop } = await runChat(digest({ index: new CannedIndex([]) }), 'Dragons')
  expect(stop?.result).toMatch(/nothing to save/)
})
