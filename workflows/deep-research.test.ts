import type { DocumentArtifact } from 'flowhost'
import { expect, it } from 'vitest'
import { CannedIndex, passage } from '../test/canned-index.ts'
import { runChat } from '../test/chat-run.ts'
import { promptOf, scriptedLlm } from '../test/scripted-llm.ts'
import { deepResearch, type ResearchProgress } from './index.ts'

function researcher() {
  return scriptedLlm((request) => {
    const prompt = promptOf(request)
    if (prompt.startsWith('Plan'))
      return JSON.stringify({ title: 'Gear', questions: ['tents', 'boots', 'tents', 'maps'] })
    if (prompt.startsWith('Write'))
      return '# Gear\n\nBoots [citation:boots] and dragons [citation:dragons].'
    return `Known ${/\[citation:\w+]/.exec(prompt)?.[0]}`
  })
}

const about = (query: string) => [passage(query, `All about ${query}.`)]

it('researches its questions at once, and writes a report that cites only what it found', async () => {
  const { llm, prompts } = await researcher()
  const index: CannedIndex = new CannedIndex(async (query) => {
    await expect.poll(() => index.searches).toHaveLength(2)
    return about(query)
  })
  const { parts, ids } = await runChat(deepResearch({ llm, index, maxQuestions: 2 }), 'Our gear')

  expect(prompts().at(-1)).toMatch(/Known \[citation:tents].*Known \[citation:boots]/)
  expect(parts<DocumentArtifact>('data-artifact').at(-1)?.data).toMatchObject({
    title: 'Gear',
    content: '# Gear\n\nBoots [citation:boots] and dragons .',
    sources: [{ id: 'boots', text: 'All about boots.' }],
  })
  const progress = parts<ResearchProgress>('data-deep_research')
  expect([...new Set(progress.map(({ stage }) => stage))]).toEqual([
    'plan',
    'research',
    'write',
    'done',
  ])
  expect(progress.at(-1)?.questions).toMatchObject([
    { question: 'tents', status: 'done', sourceCount: 1 },
    { question: 'boots', status: 'done', sourceCount: 1 },
  ])
  expect(new Set(ids('data-deep_research')).size).toBe(1)
})

it('reaches the same report from every checkpoint', async () => {
  const options = { llm: (await researcher()).llm, index: new CannedIndex(about) }
  const { stop, snapshots } = await runChat(deepResearch(options), 'Our gear')
  expect(snapshots.length).toBeGreaterThan(2)
  for (const snapshot of snapshots) {
    expect((await runChat(deepResearch(options), { snapshot })).stop).toEqual(stop)
  }
})

it('writes no report when the documents say nothing', async () => {
  const { llm } = await researcher()
  const { stop, parts } = await runChat(
    deepResearch({ llm, index: new CannedIndex([]) }),
    'Our gear',
  )
  expect(stop?.result).toMatch(/found nothing/)
  expect(parts('data-artifact')).toEqual([])
})
