import { createWriteStream } from 'node:fs'
import { pipeline } from 'node:stream/promises'
import { expect, it } from 'vitest'
import { found } from '../../../../test/sync-conformance.ts'
import { temporaryProject } from '../../../../test/temporary-folder.ts'
import { indexLines, restoreIndex } from './index-copy.ts'
import { projectIndex } from '../project-index.ts'

it('keeps a text with Unicode line separators through a backup and a rebuild', async () => {
  temporaryProject()
  const text = 'apple\u2028lemon\u2029plum'
  const index = projectIndex()
  await index.insert({ text })
  await pipeline(indexLines(index.vectorStore), createWriteStream('index.jsonl'))
  await restoreIndex(index.vectorStore, undefined, 'index.jsonl')
  expect(await found('plum')).toEqual([text])
  await index.sync('data', { rebuild: true })
  expect(await found('plum')).toEqual([text])
})
