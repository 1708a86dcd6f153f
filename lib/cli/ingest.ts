import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { Command } from 'commander'
import { FlowhostError } from '../core/error.ts'
import { projectIndex } from '../rag/indexing/project-index.ts'
import { summaryOf, type SyncDisplay, syncDisplay } from '../rag/indexing/sync/sync-display.ts'
import type { SyncReport } from '../rag/indexing/sync/sync-report.ts'
import { entryOption } from './entry-file.ts'
import { inProject } from './project.ts'
import { parseCount } from './retrieval-options.ts'

interface IngestOptions {
  rebuild?: boolean
  forgetReaders?: boolean
  maxPages?: number
  entry?: string
  json?: boolean
}

export function ingestCommand(): Command {
  return new Command('ingest')
    .description('index new and changed files or pages, and remove those that are gone')
    .argument('[source]', 'a folder of documents, or the address of a site (default: data/)')
    .option('--rebuild', 'read and embed everything again, as after a change of embedding model')
    .option('--forget-readers', 'read files again whose registered reader is gone for good')
    .option('--max-pages <count>', 'the most pages of a site to visit (default: 500)', parseCount)
    .addOption(entryOption())
    .option('--json', 'print the report as JSON')
    .action((source: string | undefined, options: IngestOptions) =>
      inProject(() => ingest(source, options), options.entry),
    )
}

async function ingest(source: string | undefined, options: IngestOptions): Promise<void> {
  const display = syncDisplay()
  const sync = (): Promise<SyncReport> =>
    source && /^[a-z]+:\/\//i.test(source)
      ? ingestSite(source, options, display)
      : ingestFolder(source, options, display)
  const report = await sync().finally(() => display.finish(undefined))
  console.log(options.json ? JSON.stringify(report, null, 2) : summaryOf(report))
}

function ingestFolder(
  given: string | undefined,
  { rebuild, forgetReaders, maxPages }: IngestOptions,
  display: SyncDisplay,
): Promise<SyncReport> {
  if (maxPages)
    throw new FlowhostError('invalid_option', '--max-pages is for a site, not a folder.')
  const index = projectIndex()
  const folder = given === undefined ? index.data.path : resolve(given)
  // An app with uploads alone has no data/, and must still be able to rebuild.
  if (!existsSync(folder) && !(rebuild && folder === index.data.path)) {
    const message = `There is no folder ${folder}. The index was left as it is.`
    throw new FlowhostError('folder_missing', message)
  }
  const onWait = (): void => console.error('Waiting for another sync of this project to end.')
  return index.sync(folder, { ...display, rebuild, forgetReaders, onWait })
}

async function ingestSite(
  address: string,
  { rebuild, forgetReaders, maxPages }: IngestOptions,
  display: SyncDisplay,
): Promise<SyncReport> {
  if (rebuild) {
    const message =
      'Run `flowhost ingest --rebuild` with no address. It embeds the pages of sites again too.'
    throw new FlowhostError('invalid_option', message)
  }
  const { syncSite } = await import('../rag/indexing/site/sync-site.ts')
  const { vectorStore: store, embedModel } = projectIndex()
  return syncSite({ store, embedModel }, address, { ...display, forgetReaders, maxPages })
}
