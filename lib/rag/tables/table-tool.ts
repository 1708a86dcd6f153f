import { isFlowhostError } from '../../core/error.ts'
import { scopedSignal } from '../../core/scope.ts'
import type { NodeWithScore } from '../../documents/document.ts'
import { type FileLimits, fileLimits } from '../../documents/file-limits.ts'
import { isMail } from '../../documents/format-of.ts'
import { isSkip } from '../../documents/skipped.ts'
import { type TableQuery, tableQuery } from '../../documents/tables/table-query.ts'
import type { TableJob, TableReport } from '../../documents/tables/table-worker.ts'
import { WorkerPool } from '../../documents/workers/worker-pool.ts'
import { type Tool, tool, ToolError } from '../../tools/index.ts'
import { noteRead } from '../indexing/access.ts'
import { findTableFile, folderOf, listTableFiles, type TableFile } from './table-files.ts'
import { citationOf } from './table-tool-citation.ts'

export interface TableToolOptions extends Pick<TableQuery, 'decimalSeparator' | 'dateOrder'> {
  /** Default: `query_table`. */
  name?: string
  description?: string
  /** The only folder that the tool can read. Default: `data/`, and the chat's uploads. */
  directory?: string
  limits?: Partial<FileLimits>
}

export interface TableToolResult {
  /** What the model reads: JSON, and for an answer, how to cite it. */
  content: string
  sourceNodes: NodeWithScore[]
}

const defaultDescription =
  'Gives exact counts, sums, averages, minimums and maximums, and filtered, grouped or sorted ' +
  'rows, from the spreadsheets, CSV and JSON files among the documents or in this chat. Use it ' +
  'instead of search for any question about many rows. Call it with no arguments first, to see ' +
  'the tables and columns.'

/** Describing a file means parsing it, so further files are only named. */
const mostDescribed = 25
const mostNamed = 200

/** A pool of its own, so that a question does not wait behind an ingest. */
const workers = new WorkerPool<TableJob, TableReport>('documents/tables/table-worker')

const refusals = ['unclear_value', 'invalid_table_query', 'path_outside_data']

/** A tool that calculates exact answers over the tables in `data/` and the chat's uploads. */
export function tableTool(options: TableToolOptions = {}): Tool<TableQuery, TableToolResult> {
  const { name = 'query_table', description = defaultDescription } = options
  return tool({
    name,
    description,
    parameters: tableQuery,
    execute: (query) => answer(query, options).catch(asToolError),
  })
}

/** A bad cell, file or query is something for the model to act on, and no crash. */
function asToolError(error: unknown): never {
  const isExpected = isFlowhostError(error) && (refusals.includes(error.code) || isSkip(error))
  throw isExpected ? new ToolError(error.message, { cause: error }) : error
}

async function answer(query: TableQuery, options: TableToolOptions): Promise<TableToolResult> {
  const files = await listTableFiles(options.directory)
  const limits = fileLimits(options.limits)
  if (!query.file) return { content: await describe(files, limits), sourceNodes: [] }

  const file = findTableFile(files, query.file, folderOf(options.directory))
  const { decimalSeparator = options.decimalSeparator, dateOrder = options.dateOrder } = query
  const [report] = await ask(file, {
    limits,
    query: { ...query, decimalSeparator, dateOrder },
  })
  if (!report || !('rowRanges' in report)) throw new Error('The table worker gave no result.')
  const node = citationOf(file, query, report)
  return {
    content: `${JSON.stringify({ file: file.name, ...report, rowRanges: undefined, usedRows: undefined })}\nCite this as [citation:${node.id_}].`,
    sourceNodes: [{ node, score: 1 }],
  }
}

/** An outline and an error quote cells too, so the file counts as read whatever comes back. */
function ask({ path, metadata }: TableFile, job: Omit<TableJob, 'path'>): Promise<TableReport[]> {
  noteRead({ metadata })
  return workers.run(
    { ...job, path },
    { limits: job.limits, signal: scopedSignal() },
    (report) => report,
  )
}

async function describe(all: TableFile[], limits: FileLimits): Promise<string> {
  // Most mail has no table attached, and must not crowd out the files that are tables.
  const files = all.toSorted((a, b) => Number(isMail(a.path)) - Number(isMail(b.path)))
  const tables = await Promise.all(
    files.slice(0, mostDescribed).map(async (file) => {
      try {
        return (await ask(file, { limits })).map((outline) => ({ file: file.name, ...outline }))
      } catch (error) {
        if (!isFlowhostError(error)) throw error
        return [{ file: file.name, error: error.message }]
      }
    }),
  )
  const otherFiles = files.slice(mostDescribed, mostNamed).map(({ name }) => name)
  return JSON.stringify({
    tables: tables.flat(),
    ...(otherFiles.length > 0 && { otherFiles, totalFiles: files.length }),
  })
}
