// Prints, as JSON, the median CPU time that each side takes for each of the files that are named.
import { toMarkdown } from '@firecrawl/anydoc'
import { fileLimits } from '../lib/documents/file-limits.ts'
import { withOcrSettings } from '../lib/documents/ocr/languages.ts'
import { parseFile } from '../lib/documents/parse-file.ts'
import { alternate } from './figures.ts'

export type Times = Record<'ours' | 'theirs', number>

/** Of all threads, since anydoc reads on one of its own, and so does sharp. */
async function cpuMs(action: () => Promise<unknown>): Promise<number> {
  const before = process.cpuUsage()
  await action()
  const { user, system } = process.cpuUsage(before)
  return (user + system) / 1000
}

function timesFor(path: string, rounds: number): Promise<Times> {
  // anydoc has no OCR. Without it we still look for text in each picture, in order to report it.
  const read = (): Promise<unknown> =>
    withOcrSettings({ languages: [], root: '' }, () =>
      parseFile(path, { name: path, limits: fileLimits() }),
    )
  return alternate(rounds, {
    ours: () => cpuMs(read),
    theirs: () => cpuMs(() => toMarkdown(path)),
  })
}

const paths = process.argv.slice(2)
for (const path of paths) await timesFor(path, 10)
const times: Times[] = []
for (const path of paths) times.push(await timesFor(path, 15))
console.log(JSON.stringify(times))
