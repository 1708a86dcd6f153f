import { readFileSync } from 'node:fs'
import { gunzipSync } from 'node:zlib'
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest'
import { registerReader } from '../lib/documents/index.ts'
import { Settings } from '../lib/llm/settings.ts'
import { currentGate } from '../lib/rag/indexing/access.ts'
import { withScope } from '../lib/core/scope.ts'
import { VectorStoreIndex } from '../lib/rag/indexing/index.ts'
import { analysisVersion } from '../lib/rag/indexing/revisions/manifest.ts'
import { projectIndex } from '../lib/rag/indexing/project-index.ts'
import { upgradeStore } from '../lib/rag/indexing/revisions/upgrade.ts'
import type { VectorStore } from '../lib/rag/stores/index.ts'
import { inserted, sampleFiles, ticketReader } from './sample-index/content.ts'
import { found } from './sync-conformance.ts'
import { WordEmbedding } from './word-embedding.ts'

/** What version 0.1 sent to a server when it wrote the sample, to be sent again. */
export function requestsOfRelease(server: 'qdrant' | 'milvus') {
  const file = readFileSync(new URL(`sample-index/1.${server}.json.gz`, import.meta.url))
  return JSON.parse(String(gunzipSync(file))) as { method: string; path?: string; body: object }[]
}

/** `oldStore` gives a store that the release wrote. It holds the sample's inserted documents. */
export function describeUpgrade(oldStore: () => Promise<VectorStore>): void {
  it('is upgraded by its first search, after an interruption, with nothing embedded', async () => {
    const vectorStore = await oldStore()
    const add = vectorStore.add.bind(vectorStore)
    const crash = vi
      .spyOn(vectorStore, 'add')
      .mockImplementationOnce(add)
      .mockRejectedValue(new Error('Killed'))
    await expect(upgradeStore(vectorStore)).rejects.toThrow('Killed')
    expect(await vectorStore.manifest()).toMatchObject({ analysis: 1 })

    const embedModel = new WordEmbedding()
    const search = async (query: string, mode?: 'dense' | 'keyword') => {
      const index = new VectorStoreIndex({ vectorStore, embedModel })
      return index.asRetriever({ mode, similarityTopK: 200 }).retrieve(query)
    }
    expect(await search('valves', 'keyword')).toHaveLength(inserted.length)
    const scores = async () =>
      Object.fromEntries(
        (await search('valve 1139', 'dense')).map(({ node, score }) => [
          node.id_,
          score.toFixed(3),
        ]),
      )
    const before = await scores()

    crash.mockRestore()
    await search('anything')
    await expect.poll(() => vectorStore.manifest()).toMatchObject({ analysis: analysisVersion })
    for (const number of [0, 99, 139]) {
      const [best] = await search(`ZQ${1000 + number}X`, 'keyword')
      expect(best?.node.sourceId).toBe(`note${number}`)
    }
    expect(await scores()).toEqual(before)
    expect(embedModel.texts).toEqual([])

    const mayRead = [{ prefix: 'hr/', allowed: false }]
    const access = withScope({ mayRead }, () => currentGate().condition)
    const embedding = new Float32Array(64).fill(1 / 8)
    const open = await vectorStore.search({ embedding, access, partitions: ['shared'], limit: 200 })
    expect(open.filter(({ node }) => node.text?.startsWith('Valve'))).toHaveLength(
      inserted.length / 2,
    )
    expect(JSON.stringify(open)).not.toContain('data/hr')
  })
}

/** `enterOldProject` enters a project whose app index the release wrote. */
export function describeProjectUpgrade(enterOldProject: () => Promise<void>): void {
  describe('with its project', () => {
    let model: WordEmbedding
    beforeEach(() => void (Settings.embedModel = model = new WordEmbedding()))
    afterEach(() => void (Settings.embedModel = undefined))

    it('reads the files again, keeps uploads and metadata, and embeds nothing', async () => {
      await enterOldProject()
      const index = projectIndex()
      const team = async () =>
        (await index.asRetriever({ mode: 'keyword' }).retrieve('printer')).map(
          ({ node }) => node.metadata.team,
        )
      expect(await index.sync('data')).toEqual({
        indexed: 2,
        unchanged: 1,
        removed: 0,
        skipped: [],
      })
      expect(await index.vectorStore.manifest()).toMatchObject({ analysis: analysisVersion })
      expect(await team()).toEqual(['it'])
      expect(await found('KX4471B')).toEqual([sampleFiles['data/parts.txt']])
      expect(await found('Reisekosten')).toEqual([sampleFiles['data/hr/reisen.txt']])
      expect(await found('9920', ['u1'])).toEqual([sampleFiles['upload.txt']])
      expect(await found('9920')).toEqual([])

      onTestFinished(registerReader('.log', ticketReader))
      expect(await index.sync('data')).toMatchObject({ indexed: 1, unchanged: 2 })
      expect(await team()).toEqual(['it'])
      expect(model.texts).toEqual([])
    })
  })
}
