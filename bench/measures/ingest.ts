import { deepEqual } from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { latinText, pdfFile } from '../../lib/documents/fixtures/pdf.ts'
import { passage, sentence } from '../corpus.ts'
import { type Figure, ratio, show } from '../figures.ts'
import type { IngestCost } from '../ingest-process.ts'
import { scratchFolder } from '../scratch.ts'

const program = fileURLToPath(new URL('../ingest-process.ts', import.meta.url))
/** The sync reads a file again if it changed moments ago, as its time may not show another change. */
const settleMs = 3000

async function ingestFiles(
  count: number,
  extension: string,
  content: () => string | Buffer,
): Promise<IngestCost> {
  const cwd = scratchFolder()
  mkdirSync(join(cwd, 'data'))
  for (let n = 0; n < count; n++) writeFileSync(join(cwd, 'data', `${n}.${extension}`), content())
  await setTimeout(settleMs)
  const args = ['--import', import.meta.resolve('tsx'), program]
  const cost: IngestCost = JSON.parse(
    execFileSync(process.execPath, args, { cwd, encoding: 'utf8' }),
  )
  deepEqual([cost.indexed, cost.unchanged], [count, count])
  return cost
}

export async function* ingest(): AsyncGenerator<Figure> {
  const markdown = (): string => `# ${sentence(4)}\n\n${passage(30)}\n\n${passage(30)}\n`
  const few = await ingestFiles(1000, 'md', markdown)
  const many = await ingestFiles(10_000, 'md', markdown)
  yield ratio('Ingesting 10,000 files', [many.firstMs, few.firstMs], { of: '1,000', atMost: 11 })
  yield {
    measure: 'Peak memory for 10,000 files',
    result: `${show(many.peakRssMb)} MB (1,000: ${show(few.peakRssMb)} MB)`,
    target: 'bounded: under 2 ×',
    met: many.peakRssMb < 2 * few.peakRssMb,
  }
  yield ratio('Syncing them unchanged', [many.againMs, many.firstMs], {
    of: 'first pass',
    atMost: 0.02,
  })

  const page = (): string[] =>
    Array.from({ length: 50 }, (_, line) => latinText(50, 740 - 14 * line, sentence(12)))
  const { longestStallMs } = await ingestFiles(1, 'pdf', () =>
    pdfFile(Array.from({ length: 500 }, page)),
  )
  yield {
    measure: 'Longest stall while ingesting a 500-page PDF',
    result: `${show(longestStallMs)} ms`,
    target: 'under 100 ms',
    met: longestStallMs < 100,
  }
}
