import type { SourceNode } from 'flowhost'
import { describe, expect, it } from 'vitest'
import { scriptedModel } from '../lib/testing/scripted-model.ts'
import { CannedIndex, passage } from '../test/canned-index.ts'
import { runChat } from '../test/chat-run.ts'
import { temporaryProject } from '../test/temporary-folder.ts'
import { documentChat, researcherAndWriter } from './index.ts'

const files = {
  'data/returns.md': '# Returns\n\nYou may return an item within **30 days**.',
  'data/stock.csv': 'product,units\nTent,4\nStove,9\n',
}
const search = { toolCalls: [{ name: 'search_documents', args: { query: 'return an item' } }] }

describe('with no model', () => {
  it('quotes data/ with citations that link to the file', async () => {
    temporaryProject(files)
    const { stop, parts } = await runChat(documentChat(), 'How long do I have to return an item?')
    const [source] = parts<{ nodes: SourceNode[] }>('data-sources')[0]!.nodes
    expect(source?.url).toBe('/api/files/data/returns.md')
    expect(stop?.result).toContain(
      `> You may return an item within 30 days.\n\n— returns.md [citation:${source?.id}]`,
    )
  })

  it('says that it found nothing, and shows no source', async () => {
    temporaryProject(files)
    const { stop, parts } = await runChat(documentChat(), 'What is the capital of Mongolia?')
    expect(stop?.result).toMatch(/found no passage/)
    expect(parts('data-sources')).toEqual([])
  })

  it('leaves out passages far behind the best', async () => {
    const index = new CannedIndex([
      passage('a', 'Best', {}, 8),
      passage('b', 'Good', {}, 5),
      passage('c', 'Stray', {}, 1),
    ])
    const { stop } = await runChat(documentChat({ index }), 'Which?')
    expect(stop?.result.match(/citation:\w/g)).toEqual(['citation:a', 'citation:b'])
  })

  it("keeps an upload's weak match, and never calls its opening a match", async () => {
    const upload = (score: number) => passage('u', 'Attached', { upload_id: '1' }, score)
    const weak = new CannedIndex([passage('a', 'Best', {}, 8), upload(1)])
    expect((await runChat(documentChat({ index: weak }), 'Which?')).stop?.result).toContain(
      'Attached',
    )
    const opening = new CannedIndex([upload(0)])
    expect((await runChat(documentChat({ index: opening }), 'Sum it up')).stop?.result).toMatch(
      /^No passage matches[^]*Attached/,
    )
  })
})

it('tells a model which files are attached', async () => {
  const llm = scriptedModel(['Hello'])
  const url = `/api/files/output/uploads/${'a'.repeat(32)}.pdf`
  const parts = [
    { type: 'file' as const, url, filename: 'plan\n"B".pdf', mediaType: 'application/pdf' },
  ]
  await runChat(documentChat({ llm, messages: [{ id: '1', role: 'user', parts }] }), 'Sum it up')
  expect(llm.requests[0]?.prompt).toContain(JSON.stringify(['plan\n"B".pdf']))
})

it('gives a model its three tools, and labels that it can cite', async () => {
  temporaryProject(files)
  const llm = scriptedModel((request, turn) =>
    turn === 0 ? search : `30 days ${/\[citation:.+?]/.exec(request.prompt)?.[0]}`,
  )
  const { stop } = await runChat(documentChat({ llm }), 'How long?')
  expect(llm.requests[0]?.tools.map(({ name }) => name)).toEqual([
    'search_documents',
    expect.stringMatching(/table/),
    'read_document',
  ])
  expect(llm.requests[1]?.messages.at(-1)).toMatchObject({
    options: { toolResult: { isError: false } },
    content: expect.stringContaining('30 days'),
  })
  expect(stop?.result).toMatch(/^30 days \[citation:[\w-]+]$/)
})

it("hands a researcher's passages to a writer who has no tools", async () => {
  const index = new CannedIndex([passage('a', 'Returns take 30 days.')])
  const llm = scriptedModel([
    search,
    { toolCalls: [{ name: 'handOff', args: { toAgent: 'Writer', reason: 'Found it' } }] },
    'Dear customer, 30 days [citation:a]',
  ])
  const { stop } = await runChat(researcherAndWriter({ llm, index }), 'Draft a reply')
  expect(llm.requests[2]?.prompt).toMatch(/Write what the user asked for[^]*Returns take 30 days/)
  expect(llm.requests[2]?.tools).toEqual([])
  expect(stop?.result).toBe('Dear customer, 30 days [citation:a]')
})

it('lets a model read a file from start to end', async () => {
  const sections = Array.from({ length: 12 }, (_, n) => `## Part ${n}\n\nFact number ${n}.`)
  temporaryProject({ 'data/plan.md': sections.join('\n\n') })
  const read = { toolCalls: [{ name: 'read_document', args: { file: 'plan.md' } }] }
  const llm = scriptedModel([read, 'A summary'])
  await runChat(documentChat({ llm }), 'Summarise plan.md')
  expect(llm.requests[1]?.prompt.match(/Fact number \d+/g)).toEqual(
    sections.map((_, n) => `Fact number ${n}`),
  )
})
