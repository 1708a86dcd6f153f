// Syncs data/ in the working directory twice, and reports what that cost.
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { Settings } from '../dist/lib/index.js'
import { projectIndex } from '../dist/lib/rag/indexing/project-index.js'
import { randomEmbedding } from './corpus.ts'
import { timed } from './figures.ts'

export interface IngestCost {
  firstMs: number
  againMs: number
  longestStallMs: number
  peakRssMb: number
  indexed: number
  unchanged: number
}

Settings.embedModel = randomEmbedding
const counts = { indexed: 0, unchanged: 0 }
const sync = async (): Promise<void> => {
  const { indexed, unchanged } = await projectIndex().sync('data')
  counts.indexed += indexed
  counts.unchanged += unchanged
}

const stalls = monitorEventLoopDelay({ resolution: 1 })
stalls.enable()
const cost: IngestCost = {
  firstMs: await timed(sync),
  againMs: await timed(sync),
  longestStallMs: stalls.max / 1e6,
  peakRssMb: process.resourceUsage().maxRSS / 1024,
  ...counts,
}
console.log(JSON.stringify(cost))
