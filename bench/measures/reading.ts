import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import { toMarkdown } from '@firecrawl/anydoc'
import { fileLimits } from '../../lib/documents/file-limits.ts'
import { withOcrSettings } from '../../lib/documents/ocr/languages.ts'
import { parseFile } from '../../lib/documents/parse-file.ts'
import { alternate, type Figure, ratio, show } from '../figures.ts'

const folder = join(process.env.TEST_SHARED_DATA ?? '../shared/data', 'documents')
/** The shared files that both sides can read. */
const kinds = {
  'Word files': 'footnotes.docx handbook.docx strict-format.docx word-sample.docx',
  'PDFs with text':
    'multi-page.pdf table-borderless.pdf table-wide.pdf two-column-faa.pdf usps-mail-standards.pdf',
}

/** Of all threads, since anydoc reads on one of its own. */
async function cpuMs(action: () => Promise<unknown>): Promise<number> {
  const before = process.cpuUsage()
  await action()
  const { user, system } = process.cpuUsage(before)
  return (user + system) / 1000
}

function timesFor(path: string, rounds: number): Promise<{ ours: number; theirs: number }> {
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

export async function* reading(): AsyncGenerator<Figure> {
  if (!existsSync(folder)) return console.error(`Reading is not measured: ${folder} is missing.`)
  for (const [kind, names] of Object.entries(kinds)) {
    const paths = names.split(' ').map((name) => join(folder, name))
    for (const path of paths) await timesFor(path, 10)
    let [ours, theirs] = [0, 0]
    const each = []
    for (const path of paths) {
      const times = await timesFor(path, 15)
      ours += times.ours
      theirs += times.theirs
      each.push(`${basename(path)} ${show(times.ours / times.theirs)} ×`)
    }
    const figure = ratio(`Reading ${paths.length} ${kind}, in total`, [ours, theirs], {
      of: 'anydoc',
      atMost: 3,
    })
    // One file that is slow on either side can decide the total.
    yield { ...figure, result: `${figure.result}; ${each.join(', ')}` }
  }
}
