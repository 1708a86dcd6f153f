import { randomUUID } from 'node:crypto'
import { basename, isAbsolute, posix, relative, resolve, sep } from 'node:path'
import { FlowhostError, isFlowhostError } from '../../core/error.ts'
import { globalSlot } from '../../core/global-slot.ts'
import { projectPath } from '../../core/project-folders.ts'
import { scopedSignal } from '../../core/scope.ts'
import { type Tool, tool } from '../../tools/index.ts'
import { type NodeWithScore, TextNode } from '../documents/document.ts'
import { type FileLimits, fileLimits } from '../documents/file-limits.ts'
import { type ListedFile, listFiles } from '../documents/list-files.ts'
import { WorkerPool } from '../documents/worker-pool.ts'
import { findNamed, invalidQuery, type TableQuery, tableQuery } from './table-query.ts'
import type { TableJob, TableReport } from './table-worker.ts'

export interface TableToolOptions extends Pick<TableQuery, 'decimalSeparator' | 'dateOrder'> {
  /** Default: `query_table`. */
  name?: string
  description?: string
  /** The only folder that the tool can read. Default: `data/`. */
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
  'rows, from the CSV, XLSX and JSON files among the documents. Use it instead of search for any ' +
  'question about many rows. Call it with no arguments first, to see the tables and columns.'

const tableFile = /\.(csv|tsv|tab|psv|xlsx|xlsm|json|jsonl|ndjson)$/i
/** Describing a file means parsing it, so further files are only named. */
const mostDescribed = 25
const mostNamed = 200

/** A pool of its own, so that a question does not wait behind an ingest. */
const workers = globalSlot(
  'table-pool',
  () => new WorkerPool<TableJob, TableReport>('rag/tables/table-worker'),
)

/** A tool that calculates exact answers over the tables in `data/`, which similar chunks cannot. */
export function tableTool(options: TableToolOptions = {}): Tool<TableQuery, TableToolResult> {
  const { name = 'query_table', description = defaultDescription } = options
  return tool({
    name,
    description,
    parameters: tableQuery,
    execute: (query) => answer(query, options),
  })
}

async function answer(query: TableQuery, options: TableToolOptions): Promise<TableToolResult> {
  const folder = options.directory === undefined ? projectPath('data') : resolve(options.directory)
  const files = (await listFiles(folder)).filter(({ path }) => tableFile.test(path))
  const limits = fileLimits(options.limits)
  if (!query.file) return { content: await describe(files, limits), sourceNodes: [] }

  const file = findFile(files, query.file, folder)
  const { decimalSeparator = options.decimalSeparator, dateOrder = options.dateOrder } = query
  const [report] = await ask({
    path: file.path,
    limits,
    query: { ...query, decimalSeparator, dateOrder },
  })
  const node = citationOf(file, report, query)
  return {
    content: `${JSON.stringify({ file: file.relativePath, ...report })}\nCite this as [citation:${node.id_}].`,
    sourceNodes: [{ node, score: 1 }],
  }
}

function ask(job: TableJob): Promise<TableReport[]> {
  return workers.run(job, { limits: job.limits, signal: scopedSignal() }, (report) => report)
}

async function describe(files: ListedFile[], limits: FileLimits): Promise<string> {
  const tables = await Promise.all(
    files.slice(0, mostDescribed).map(async ({ path, relativePath: file }) => {
      try {
        return (await ask({ path, limits })).map((outline) => ({ file, ...outline }))
      } catch (error) {
        if (!isFlowhostError(error)) throw error
        return [{ file, error: error.message }]
      }
    }),
  )
  const otherFiles = files.slice(mostDescribed, mostNamed).map(({ relativePath }) => relativePath)
  return JSON.stringify({
    tables: tables.flat(),
    ...(otherFiles.length > 0 && { otherFiles, totalFiles: files.length }),
  })
}

/** The model's text only ever picks from the listed files. It never becomes a path. */
function findFile(files: ListedFile[], wanted: string, folder: string): ListedFile {
  const name = posix.normalize(wanted.replaceAll('\\', '/'))
  if (isAbsolute(name) || name.split('/').includes('..')) {
    throw new FlowhostError(
      'path_outside_data',
      `Name a file inside ${basename(folder)}/, by its path there.`,
    )
  }
  if (files.length === 0)
    throw invalidQuery(`There is no CSV, XLSX or JSON file in ${basename(folder)}/.`)
  const named = files.map((file) => ({ ...file, name: file.relativePath }))
  const exact = named.find((file) => file.name === name)
  // Citations show paths that start with the folder's name, and models repeat them.
  const prefix = `${basename(folder)}/`
  return (
    exact ??
    findNamed(named, name.startsWith(prefix) ? name.slice(prefix.length) : name, 'table file')
  )
}

function citationOf(
  file: ListedFile,
  report: TableReport | undefined,
  query: TableQuery,
): TextNode {
  const rows = Array.isArray(report?.rows) ? [report.columns, ...report.rows] : []
  const filters = query.filters?.map(({ column, operator, value = '' }) =>
    `${column} ${operator} ${value}`.trim(),
  )
  const heading = filters?.length
    ? [`Where ${filters.join(query.match === 'any' ? ' or ' : ' and ')}`]
    : []
  return new TextNode({
    id_: randomUUID(),
    text: [...heading, ...rows.map((row) => row.join(' | '))].join('\n'),
    metadata: {
      file_name: basename(file.path),
      file_path: relative(process.cwd(), file.path).replaceAll(sep, '/'),
      ...(report?.sheet !== undefined && { sheet: report.sheet }),
    },
  })
}
