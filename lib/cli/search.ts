import { Command, InvalidArgumentError } from 'commander'
import { printable } from '../core/printable.ts'
import type { Metadata, NodeWithScore } from '../documents/index.ts'
import { outsideFilesRoute } from '../rag/indexing/outside-files.ts'
import { projectIndex } from '../rag/indexing/project-index.ts'
import type { RetrievalMode } from '../rag/indexing/store-retriever.ts'
import { syncDisplay } from '../rag/indexing/sync/sync-display.ts'
import type { MetadataFilter } from '../rag/querying/retriever.ts'
import { entryOption } from './entry-file.ts'
import { inProject } from './project.ts'
import { modeOption, parseCount } from './retrieval-options.ts'

interface SearchOptions {
  topK: number
  mode?: RetrievalMode
  filter?: MetadataFilter[]
  entry?: string
  json?: boolean
}

const excerptLength = 300

export function searchCommand(): Command {
  return new Command('search')
    .description('show the passages that the index finds for a query')
    .argument('<query...>', 'what to look for')
    .option('-k, --top-k <count>', 'the most passages to show', parseCount, 5)
    .addOption(modeOption())
    .option('--filter <key=value>', 'only passages with this metadata; repeatable', addFilter)
    .addOption(entryOption())
    .option('--json', 'print the passages as JSON')
    .action((words: string[], options: SearchOptions) =>
      inProject(() => search(words, options), options.entry),
    )
}

function addFilter(text: string, filters: MetadataFilter[] = []): MetadataFilter[] {
  const [, key, value] = /^([^=]+)=(.*)$/s.exec(text) ?? []
  if (key === undefined || value === undefined) throw new InvalidArgumentError('Write key=value.')
  // Metadata may hold it as text, as a number or as a boolean. A filter's list takes all three.
  const others = [Number(value), true, false].filter((other) => String(other) === value)
  const spellings = [value, ...others] as MetadataFilter['value']
  return [...filters, { key, value: spellings, operator: 'in' }]
}

async function search(words: string[], options: SearchOptions): Promise<void> {
  const index = projectIndex()
  // An index that exists is shown as it is, since a search should not start a long sync.
  if (!(await index.vectorStore.manifest())) {
    const display = syncDisplay()
    await index.syncData(display).finally(() => display.finish(undefined))
  }
  const { topK: similarityTopK, mode, filter: filters = [] } = options
  const retriever = index.asRetriever({ similarityTopK, mode, filters: { filters } })
  const hits = await retriever.retrieve(words.join(' '))
  if (options.json) console.log(JSON.stringify(hits.map(toJson), null, 2))
  else console.log(hits.map(describe).join('\n\n') || 'No passage matches.')
}

function toJson({ node, score }: NodeWithScore): object {
  // That link means something only to a running server.
  const url = String(node.metadata.url).startsWith(outsideFilesRoute)
    ? undefined
    : node.metadata.url
  return { id: node.id_, score, text: node.text, metadata: { ...node.metadata, url } }
}

function describe({ node, score }: NodeWithScore, rank: number): string {
  const characters = [...printable(node.text).trim()]
  const excerpt = characters.slice(0, excerptLength).join('')
  const place = printable(placeOf(node.metadata) || node.sourceId || node.id_)
  const ellipsis = characters.length > excerptLength ? '…' : ''
  return `${rank + 1}. ${place} (${score.toFixed(3)})\n   ${excerpt}${ellipsis}`
}

function placeOf(metadata: Metadata): string {
  const { file_path, page_number, slide_number, sheet, row_start, row_end, heading_path } = metadata
  const parts = [
    file_path ?? metadata.url,
    page_number && `page ${page_number}`,
    slide_number && `slide ${slide_number}`,
    sheet,
    row_start && `rows ${row_start} to ${row_end}`,
    heading_path,
  ]
  return parts.filter(Boolean).join(', ')
}
