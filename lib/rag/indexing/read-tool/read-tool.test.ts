import { expect, it } from 'vitest'
import { sections, upload } from '../../../../test/sync-conformance.ts'
import { temporaryProject } from '../../../../test/temporary-folder.ts'
import { withScope } from '../../../core/scope.ts'
import { Document, SentenceSplitter } from '../../../documents/index.ts'
import { isToolFailure } from '../../../tools/index.ts'
import { openIndex, type ReadRequest, type ReadTool, VectorStoreIndex } from '../index.ts'

async function textsOf(tool: ReadTool, request: ReadRequest): Promise<string[]> {
  return (await tool.call(request)).sourceNodes.map(({ node }) => node.text)
}

async function refusalOf(tool: ReadTool, request: ReadRequest): Promise<string | undefined> {
  const result = await tool.call(request)
  return isToolFailure(result) ? result.error.message : undefined
}

it("lists the documents and this chat's uploads, and reads one whole with labels to cite", async () => {
  temporaryProject({ 'data/a/notes.md': sections('apple', 12), 'data/b/notes.md': 'Other.' })
  const tool = (await openIndex()).readTool()
  for (const id of ['old', 'new', 'theirs']) await upload(id, 'plan.txt', `The ${id} plan.`)
  await withScope({ uploadIds: ['old', 'new'] }, async () => {
    expect(JSON.parse((await tool.call({})).content)).toEqual({
      attachedToThisChat: ['plan.txt', 'plan.txt (2)'],
      documents: ['data/a/notes.md', 'data/b/notes.md'],
    })
    expect(await textsOf(tool, { file: 'plan.txt' })).toEqual(['The new plan.'])
    expect(await textsOf(tool, { file: 'plan.txt (2)' })).toEqual(['The old plan.'])
  })
  expect(await refusalOf(tool, { file: 'plan.txt' })).toMatch('no readable file')
  expect(await refusalOf(tool, { file: 'notes.md' })).toMatch(/Several.*data\/a.*data\/b/)

  const { content, sourceNodes } = await tool.call({ file: 'A/Notes.md' })
  expect(content.match(/(?<=apple )\d+/g)?.map(Number)).toEqual([...Array(12).keys()])
  expect(content).toMatch(/^This reaches the end/)
  expect(content).toContain(`[citation:${sourceNodes[11]?.node.id_}]`)
  expect(await textsOf(tool, { file: 'a/notes.md', section: 'part 1' })).toEqual([
    expect.stringContaining('apple 1.'),
  ])
  expect(await refusalOf(tool, { file: 'a/notes.md', section: 'Prices' })).toMatch('"Part 11"')
})

it('gives each sentence of a long file once, over several calls', async () => {
  const sentences = Array.from({ length: 200 }, (_, number) => `This is line ${number}.`)
  const index = await VectorStoreIndex.fromDocuments([{ id_: 'long', text: sentences.join(' ') }], {
    transformations: [new SentenceSplitter({ chunkSize: 100, chunkOverlap: 20 })],
  })
  const tool = index.readTool({ maxTokens: 400 })
  const results: string[] = []
  for (let request = '{"file":"long"}' as string | undefined; request;) {
    const { content } = await tool.call(JSON.parse(request))
    results.push(content)
    request = /^More follows.*?(\{.*\})/.exec(content)?.[1]
  }
  expect(results.length).toBeGreaterThan(2)
  expect(results.join().match(/This is line \d+\./g)).toEqual(sentences)
})

it('starts at a page, and obeys its filters', async () => {
  const pages = Array.from({ length: 11 }, (_, index) => ({
    id_: `/srv/docs/book.pdf#${index + 1}`,
    text: `Page ${index + 1}`,
    metadata: { page_number: index + 1 },
  }))
  const index = await VectorStoreIndex.fromDocuments([...pages, { id_: 'other', text: 'No pages' }])
  expect(await textsOf(index.readTool(), { file: 'book.pdf', page: 9 })).toEqual([
    'Page 9',
    'Page 10',
    'Page 11',
  ])
  expect(await refusalOf(index.readTool(), { file: 'book.pdf', page: 12 })).toMatch('up to page 11')

  const tool = index.readTool({
    filters: { filters: [{ key: 'page_number', operator: '<', value: 3 }] },
  })
  expect(JSON.parse((await tool.call({})).content).documents).toEqual(['docs/book.pdf'])
  expect(await textsOf(tool, { file: 'book.pdf' })).toEqual(['Page 1', 'Page 2'])
})

it('lists many files in pages', async () => {
  const names = Array.from({ length: 130 }, (_, number) => `file ${number}`)
  const tool = (
    await VectorStoreIndex.fromDocuments(names.map((id_) => ({ id_, text: 'x' })))
  ).readTool()
  const first = JSON.parse((await tool.call({})).content)
  const second = JSON.parse((await tool.call(first.more)).content)
  expect([...first.documents, ...second.documents]).toEqual(names)
  expect(second.more).toBeUndefined()
})

it('has the search tool give a short upload whole and in order, but not a long one', async () => {
  temporaryProject()
  await upload('short', 'a.md', sections('apple', 12))
  await upload('long', 'b.md', sections('lemon '.repeat(200), 40))
  const tool = (await openIndex()).queryTool()
  const search = (id: string, query: string) =>
    withScope({ uploadIds: [id] }, async () => tool.call({ query }))
  for (const query of ['Summarise this file', 'apple 7']) {
    const { content } = await search('short', query)
    expect(content.match(/(?<=apple )\d+/g)?.map(Number)).toEqual([...Array(12).keys()])
  }
  expect((await search('long', 'Summarise this file')).sourceNodes).toHaveLength(5)
})

it('reads nodes that were inserted as they are in the order of their document', async () => {
  const sentences = Array.from({ length: 40 }, (_, number) => `This is line ${number}.`)
  const nodes = new SentenceSplitter({ chunkSize: 50, chunkOverlap: 0 }).getNodesFromDocuments([
    new Document({ id_: 'long', text: sentences.join(' ') }),
  ])
  const tool = (await VectorStoreIndex.init({ nodes })).readTool()
  expect(nodes.length).toBeGreaterThan(5)
  expect(await textsOf(tool, { file: 'long' })).toEqual(nodes.map(({ text }) => text))
})

it('reads a named file whose first passage alone fails the filters', async () => {
  temporaryProject({ 'data/a.md': sections('apple', 3), 'data/b.md': 'No headings.' })
  const filters = { filters: [{ key: 'heading_path', value: 'Part 2' }] }
  const tool = (await openIndex()).readTool({ filters })
  expect(await textsOf(tool, { file: 'a.md' })).toEqual([expect.stringContaining('apple 2.')])
  expect(await refusalOf(tool, { file: 'b.md' })).toMatch('no readable file')
})
