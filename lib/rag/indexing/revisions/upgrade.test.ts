import { readFileSync } from 'node:fs'
import { describe } from 'vitest'
import { sampleFiles } from '../../../../test/sample-index/content.ts'
import { temporaryFolder, temporaryProject } from '../../../../test/temporary-folder.ts'
import { describeProjectUpgrade, describeUpgrade } from '../../../../test/upgrade-conformance.ts'
import { EmbeddedVectorStore } from '../../stores/index.ts'

const sample = readFileSync(new URL('../../../../test/sample-index/1.sqlite', import.meta.url))

describe('an embedded index that version 0.1 wrote', () => {
  describeUpgrade(
    async () =>
      new EmbeddedVectorStore({ persistDir: temporaryFolder({ 'vectors.sqlite': sample }) }),
  )
  describeProjectUpgrade(async () => {
    temporaryProject({ ...sampleFiles, 'storage/data-index/vectors.sqlite': sample })
  })
})
