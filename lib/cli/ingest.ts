import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { Command } from 'commander'
import { FlowhostError } from '../core/error.ts'
import { projectIndex } from '../rag/indexing/project-index.ts'
import { summaryOf, syncDisplay } from '../rag/indexing/sync-display.ts'

interface IngestOptions {
  rebuild?: boolean
  json?: boolean
}

export function ingestCommand(): Command {
  return new Command('ingest')
    .description('index new and changed files, and remove deleted ones')
    .argument('[dir]', 'the folder of documents', 'data')
    .option('--rebuild', 'read and embed everything again, as after a change of embedding model')
    .option('--json', 'print the report as JSON')
    .action(ingest)
}

async function ingest(folder: string, { rebuild, json }: IngestOptions): Promise<void> {
  // An app with uploads alone has no data/, and must still be able to rebuild.
  if (!existsSync(folder) && !(rebuild && folder === 'data')) {
    const message = `There is no folder ${resolve(folder)}. The index was left as it is.`
    throw new FlowhostError('folder_missing', message)
  }
  const display = syncDisplay()
  const onWait = (): void => console.error('Waiting for another sync of this project to end.')
  const report = await projectIndex()
    .sync(folder, { ...display, rebuild, onWait })
    .finally(() => display.finish(undefined))
  console.log(json ? JSON.stringify(report, null, 2) : summaryOf(report))
}
