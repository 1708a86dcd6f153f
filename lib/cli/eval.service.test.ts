import { join } from 'node:path'
import { afterEach, describe, expect, it, vi } from 'vitest'
import { runCommand } from '../../test/run-command.ts'
import { evalCommand, type EvalReport } from './eval.ts'

const { TEST_SHARED_DATA = '', TEST_QDRANT_URL, TEST_QDRANT_API_KEY } = process.env
const xquad = ['xquad-en', 'xquad-es', 'xquad-zh', 'xquad-vi']

async function evaluate(set: string, ...args: string[]): Promise<EvalReport> {
  const folder = join(TEST_SHARED_DATA, 'retrieval', set)
  return JSON.parse(await runCommand(evalCommand(), folder, '--json', ...args))
}

afterEach(() => void vi.unstubAllEnvs())

describe.skipIf(!TEST_SHARED_DATA)('retrieval quality', { timeout: 600_000 }, () => {
  it('reaches 0.68 on SciFact by keyword', async () => {
    expect((await evaluate('scifact'))['ndcg@10']).toBeGreaterThanOrEqual(0.68)
  })

  it.each(xquad)(
    'reaches 0.955 on %s by keyword, and an English model costs at most 0.03',
    async (set) => {
      const keyword = (await evaluate(set))['ndcg@10']
      expect(keyword).toBeGreaterThanOrEqual(0.955)
      vi.stubEnv('EMBEDDING_MODEL', 'local:Xenova/all-MiniLM-L6-v2')
      const hybrid = await evaluate(set)
      expect(hybrid.mode).toBe('hybrid')
      expect(hybrid['ndcg@10']).toBeGreaterThanOrEqual(keyword - 0.03)
    },
  )

  it.skipIf(!TEST_QDRANT_URL)('is the same on Qdrant', async () => {
    const embedded = await evaluate('xquad-zh', '--limit', '300')
    vi.stubEnv('QDRANT_URL', TEST_QDRANT_URL)
    vi.stubEnv('QDRANT_API_KEY', TEST_QDRANT_API_KEY)
    expect(await evaluate('xquad-zh', '--limit', '300')).toMatchObject({
      store: 'qdrant',
      'ndcg@10': expect.closeTo(embedded['ndcg@10'], 2),
    })
  })
})
