import { expect, it } from 'vitest'
import { EmbeddedVectorStore, type VectorStore } from '../../lib/index.ts'
import { echo } from '../chat-workflows.ts'
import { startApi } from '../start-api.ts'
import { temporaryProject } from '../temporary-folder.ts'

const start = (vectorStore?: VectorStore) =>
  startApi({
    workflow: echo,
    vectorStore,
    uiConfig: { enableFileUpload: true },
    limits: { leaseMs: 400 },
  })

it('reports an instance with an index of its own, for as long as it runs', async () => {
  temporaryProject({ 'data/a.txt': 'apple' })
  const [first, second, apart] = [
    await start(),
    await start(),
    await start(new EmbeddedVectorStore()),
  ]
  const warning = { code: 'index_not_shared' }
  for (const api of [first, apart]) {
    await expect.poll(() => api.json('/api/health')).toMatchObject({ warnings: [warning] })
  }
  await expect
    .poll(async () => (await first.upload('b.txt', 'pear')).json())
    .toMatchObject({ warning })

  await apart.close()
  for (const api of [first, second])
    await expect.poll(() => api.json('/api/health')).toEqual({ status: 'ok' })
})
