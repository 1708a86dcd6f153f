import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { temporaryFolder } from '../../test/temporary-folder.ts'
import { fileLimits } from './file-limits.ts'
import { emlFile, msgFile } from './fixtures/mail.ts'
import { mutationsOf, seeded } from './fixtures/mutations.ts'
import { sample } from './fixtures/samples.ts'
import { withOcrSettings } from './ocr/languages.ts'
import { parseFile } from './parse-file.ts'
import { SentenceSplitter } from './splitting/sentence-splitter.ts'

const runs = Number(process.env.TEST_FUZZ_RUNS ?? 12)
const page = `<style>.a { vertical-align: super }</style><ol start="3"><li value="7">10<b class="a">6</b></ol>
  <table><tr><th colspan="2">A<th rowspan="2">B<tr><td>1<td>2<br/></table><math><mfrac><mn>3</mn><mn>4</mn></mfrac></math>`
const attachments = { 'a.csv': 'item,n\ntea,2', 'b.html': page }
const files = {
  ...Object.fromEntries(
    'docx doc odt rtf xlsx xls ods pptx ppt odp'.split(' ').map((name) => [name, sample(name)]),
  ),
  'drawings.xls': sample('xls', 'drawings'),
  'drawings.xlsx': sample('xlsx', 'drawings'),
  'pictures.doc': sample('doc', 'pictures'),
  'pictures.rtf': sample('rtf', 'pictures'),
  html: Buffer.from(page),
  md: Buffer.from(`# 1\n1. a\n1. b\n\n| a | b |\n|---|---|\n| 1 | 2 |\n${page}`),
  eml: emlFile('Order 1', page, attachments),
  msg: msgFile(
    { '0037': 'Order', '1009': Buffer.concat([Buffer.from('00000000MELA0000'), sample('rtf')]) },
    attachments,
  ),
}

/** A reader may refuse a file, or read past the end of a record. Anything else is its own fault. */
function isRefusal(error): boolean {
  return (
    !(error instanceof TypeError) && !/call stack|Invalid (array|string|time)/.test(error.message)
  )
}

test.each(Object.entries(files))(
  'a damaged .%s gives text or a refusal',
  { timeout: 60_000 + runs * 1000 },
  async (extension, file) => {
    const path = join(temporaryFolder({}), `a.${extension}`)
    const next = mutationsOf(file, seeded(runs))
    const limits = fileLimits({ unpackedBytes: 20_000_000 })
    let read = 0
    for (let run = 0; run < runs; run += 1) {
      writeFileSync(path, next())
      try {
        new SentenceSplitter({ chunkSize: 40 }).getNodesFromDocuments(
          await withOcrSettings({ languages: [], root: '.' }, () =>
            parseFile(path, { name: path, limits }),
          ),
        )
        read += 1
      } catch (error) {
        const cause = error.cause instanceof Error ? error.cause : error
        expect(isRefusal(cause), `run ${run}: ${cause.stack}`).toBe(true)
      }
    }
    // Damage that every reader turns away at the door would test nothing.
    expect(read).toBeGreaterThan(0)
  },
)
