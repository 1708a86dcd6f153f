import { readdirSync, readFileSync } from 'node:fs'
import { afterEach, describe, expect, it, vi } from 'vitest'
import { temporaryProject } from '../../../test/temporary-folder.ts'
import { withScope } from '../../core/scope.ts'
import type { MetadataFilters } from '../querying/retriever.ts'
import { apiKey, type StandInFile, startStandIn } from './fixtures/stand-in.ts'
import { LlamaCloudIndex } from './llama-cloud-index.ts'
import { llamaCloudSelector, llamaCloudSettings } from './selector.ts'

afterEach(() => {
  vi.unstubAllEnvs()
})

async function setUp(files: StandInFile[] = [{ name: 'Guide.PDF', content: 'Hold the button.' }]) {
  temporaryProject()
  const cloud = await startStandIn(files)
  const options = { apiKey, baseUrl: cloud.baseUrl, name: 'manuals' }
  const retrieve = (changes = {}) =>
    new LlamaCloudIndex({ ...options, ...changes }).asRetriever().retrieve('reset')
  const requestsTo = (path: string) =>
    cloud.requests.filter((request) => request.path.includes(path))
  return { cloud, options, retrieve, requestsTo }
}

describe('retrieval', () => {
  it('finds an index on a later page, and gives passages with stable ids', async () => {
    const { retrieve, requestsTo } = await setUp()
    const [found] = await retrieve()
    expect(found).toMatchObject({
      score: 0.9,
      node: {
        text: 'Hold the button.',
        metadata: { team: 'support', file_name: 'Guide.PDF', page_number: 3 },
      },
    })
    expect(requestsTo('retrieve')[0]?.body).toMatchObject({
      index_id: 'p1-manuals',
      query: 'reset',
    })
    expect((await retrieve())[0]?.node.id_).toBe(found?.node.id_)
  })

  it('passes on the count, the mode and filters', async () => {
    const { options, requestsTo } = await setUp()
    const filters: MetadataFilters = {
      filters: [
        { key: 'team', value: 'support' },
        { key: 'year', operator: '>=', value: 2020 },
        { key: 'year', operator: '<', value: 2024 },
      ],
    }
    await new LlamaCloudIndex(options)
      .queryTool({ similarityTopK: 2, mode: 'keyword', filters })
      .call({ query: 'reset' })
    expect(requestsTo('retrieve')[0]?.body).toMatchObject({
      top_k: 2,
      vector_pipeline_weight: 0,
      custom_filters: {
        team: { operator: 'eq', value: 'support' },
        year: [
          { operator: 'gte', value: 2020 },
          { operator: 'lt', value: 2024 },
        ],
      },
    })
  })

  it.each<MetadataFilters>([
    { filters: [{ key: 'a', operator: 'text_match', value: 'x' }] },
    {
      filters: [
        { key: 'a', value: 1 },
        { key: 'b', value: 2 },
      ],
      condition: 'or',
    },
    {
      filters: [
        { key: 'a', value: 'x' },
        { key: 'a', operator: '!=', value: 'y' },
      ],
    },
  ])('refuses a filter that it cannot express: %j', async (filters) => {
    const retriever = new LlamaCloudIndex((await setUp()).options).asRetriever({ filters })
    await expect(retriever.retrieve('reset')).rejects.toMatchObject({ code: 'invalid_filter' })
  })

  it.each([
    [{ apiKey: '' }, 'llama_cloud_key_missing', /LLAMA_CLOUD_API_KEY/],
    [{ apiKey: 'wrong' }, 'llama_cloud_key_refused', /LLAMA_CLOUD_API_KEY/],
    [{ name: 'nope' }, 'llama_cloud_not_found', /no index named "nope"/],
    [{ projectName: 'nope' }, 'llama_cloud_not_found', /no project named "nope"/],
  ])('names the cause for %j', async (changes, code, message) => {
    const { retrieve } = await setUp()
    await expect(retrieve(changes)).rejects.toMatchObject({
      code,
      message: expect.stringMatching(message),
    })
  })

  it.each<[number | 'drop', RegExp]>([
    ['drop', /did not answer at http/],
    [429, /limiting requests/],
    [503, /503.*Scripted failure/],
  ])('retries a %s and then reports it', async (status, message) => {
    const { cloud, retrieve, requestsTo } = await setUp()
    cloud.failures['/api/v1/retrieval'] = status
    await expect(retrieve()).rejects.toThrow(message)
    expect(requestsTo('retrieve')).toHaveLength(3)
  })

  it('stops with its run', async () => {
    const { cloud, retrieve, requestsTo } = await setUp()
    cloud.failures['/api/v1/retrieval'] = 'hang'
    const run = new AbortController()
    const pending = withScope({ signal: run.signal }, retrieve)
    await expect.poll(() => requestsTo('retrieve')).toHaveLength(1)
    run.abort(new Error('Stopped'))
    await expect(pending).rejects.toThrow('Stopped')
  })
})

describe('source files', () => {
  it('are downloaded once for each version, without the key', async () => {
    const { cloud, retrieve: search, requestsTo } = await setUp()
    const root = process.cwd()
    const app = { root, llamaCloud: llamaCloudSettings(root, { outputDir: 'output/my cloud' }) }
    const retrieve = () => withScope({ app }, search)
    await retrieve()
    const { url, file_path } = (await retrieve())[0]!.node.metadata
    expect(url).toMatch(/^\/api\/files\/output\/my%20cloud\/Guide-\w{16}\.pdf$/)
    expect(readFileSync(`${file_path}`, 'utf8')).toBe('Hold the button.')
    expect(requestsTo('bucket')).toEqual([
      { path: '/bucket/source-file-0', authorization: undefined },
    ])

    cloud.files[0] = { name: 'Guide.PDF', content: 'Tap twice.', updatedAt: '2030-01-01' }
    expect(readFileSync(`${(await retrieve())[0]?.node.metadata.file_path}`, 'utf8')).toBe(
      'Tap twice.',
    )
  })

  it('stay in their folder and apart, whatever they are named', async () => {
    const names = [
      '../../escape.txt',
      '.env',
      'same.md',
      'same.md',
      `${'予'.repeat(300)} 50% #2.pdf`,
    ]
    const { retrieve } = await setUp(names.map((name, n) => ({ name, content: `text ${n}` })))
    for (const { node } of await retrieve()) {
      expect(node.metadata.file_path).toMatch(/^output\/llamacloud\/[^./][^/]*$/)
      expect(readFileSync(`${node.metadata.file_path}`, 'utf8')).toBe(node.text)
    }
    expect(readdirSync('output/llamacloud')).toHaveLength(names.length)
  })

  it('cost only their link when the download fails, and are tried again', async () => {
    const { cloud, retrieve } = await setUp()
    cloud.failures['/bucket'] = 403
    expect((await retrieve())[0]?.node.metadata).toEqual({
      team: 'support',
      page_number: 3,
      file_name: 'Guide.PDF',
    })
    cloud.failures = {}
    expect((await retrieve())[0]?.node.metadata).toHaveProperty('url')
  })

  it.each(['cache', 'output/../data', 'output-2', 'output/.hidden'])(
    'cannot be kept in %s',
    (outputDir) => {
      expect(() => llamaCloudSettings('.', { outputDir })).toThrow(/inside output\//)
    },
  )
})

describe('the selector', () => {
  it('lists every project with all its indexes, and the default', async () => {
    const { cloud } = await setUp()
    vi.stubEnv('LLAMA_CLOUD_API_KEY', apiKey)
    vi.stubEnv('LLAMA_CLOUD_BASE_URL', cloud.baseUrl)
    vi.stubEnv('LLAMA_CLOUD_INDEX_NAME', 'manuals')
    expect(await llamaCloudSelector()).toMatchObject({
      projects: [
        { name: 'Default', pipelines: [{ name: 'one' }, { name: 'two' }, { name: 'manuals' }] },
        { name: 'Legal', pipelines: [{ id: 'p2-contracts', name: 'contracts' }] },
      ],
      pipeline: { project: 'Default', pipeline: 'manuals' },
    })
  })

  const llamaCloudPipeline = { project: 'Legal', pipeline: 'contracts' }

  it.each([
    [{ llamaCloudPipeline }, 'p2-contracts'],
    [{ data: { llamaCloudPipeline } }, 'p2-contracts'],
    [{ name: 'one', apiKey: 'theirs' }, 'p1-manuals'],
  ])('takes the choice, and nothing else, from the body %j', async (body, id) => {
    const { options, requestsTo } = await setUp()
    await LlamaCloudIndex.fromChatBody(body, options).asRetriever().retrieve('reset')
    expect(requestsTo('retrieve')[0]?.body).toMatchObject({ index_id: id })
  })

  it('refuses a malformed choice, or none at all', () => {
    expect(() => LlamaCloudIndex.fromChatBody({ llamaCloudPipeline: 'x' })).toThrow(/must be/)
    expect(() => LlamaCloudIndex.fromChatBody({})).toThrow(/LLAMA_CLOUD_INDEX_NAME/)
  })
})
