import { stat } from 'node:fs/promises'
import { basename, join, sep } from 'node:path'
import { FlowhostError, isFlowhostError } from '../core/error.ts'
import { logger } from '../core/log.ts'
import { scopedSignal } from '../core/scope.ts'
import { customReaderFor, type FileReader } from './custom-readers.ts'
import type { Document } from './document.ts'
import { type FileLimits, fileLimits } from './file-limits.ts'
import type { JsonOptions } from './formats/json.ts'
import { listFiles } from './list-files.ts'
import { parsers, readDocuments, type ReadOptions } from './read-file.ts'
import type { Skipped } from './skipped.ts'

export interface DirectoryReaderOptions {
  /** Hears of each file that is left out. Default: a warning in the log. */
  onSkip?: (skipped: Skipped) => void
  /** Hears of what is left out of a file that is otherwise read. Default: a warning in the log. */
  onWarning?: (warning: Skipped) => void
  /** Readers by extension, for this reader only. */
  fileExtToReader?: Record<string, FileReader>
  /** Reads the files whose format no other reader knows. */
  defaultReader?: FileReader | null
  /** Reads every file. */
  overrideReader?: FileReader
  /** Which fields of JSON records become text, and which become metadata. */
  json?: JsonOptions
  limits?: Partial<FileLimits>
  signal?: AbortSignal
}

/** Reads every file under a folder. A file that cannot be read is reported and costs no other. */
export class SimpleDirectoryReader {
  readonly #options: DirectoryReaderOptions

  constructor(options: DirectoryReaderOptions = {}) {
    this.#options = options
  }

  /** Gives a document for each page, section, slide, table or record, in the order of the paths. */
  async loadData(
    source: string | (DirectoryReaderOptions & { directoryPath: string }),
  ): Promise<Document[]> {
    const given = typeof source === 'string' ? { directoryPath: source } : source
    const { directoryPath: folder, onSkip = logSkip, ...rest } = { ...this.#options, ...given }
    const options = { ...rest, limits: fileLimits(rest.limits), signal: scopedSignal(rest.signal) }
    await stat(folder).catch((cause: unknown) => {
      throw new FlowhostError('folder_not_found', `The folder ${folder} does not exist.`, { cause })
    })

    const files = await listFiles(folder, { onSkip })
    const outcomes = await mapInLanes(files, parsers.size, ({ relativePath }) =>
      read(folder, relativePath, options),
    )
    return outcomes.flatMap((outcome) => {
      if (Array.isArray(outcome)) return outcome
      onSkip(outcome)
      return []
    })
  }
}

async function read(
  folder: string,
  file: string,
  options: DirectoryReaderOptions,
): Promise<Document[] | Skipped> {
  const path = join(folder, file)
  const metadata = { file_name: basename(path), file_path: path.replaceAll(sep, '/') }
  const reader = options.overrideReader ?? customReaderFor(path, options.fileExtToReader)
  const { onWarning } = options
  const own: ReadOptions = {
    ...options,
    metadata,
    onWarning: onWarning && ((warning) => onWarning({ ...warning, file })),
  }
  try {
    return await readDocuments(path, { ...own, reader }).catch((error: unknown) => {
      if (!options.defaultReader || !isFlowhostError(error, 'unsupported-format')) throw error
      return readDocuments(path, { ...own, reader: options.defaultReader })
    })
  } catch (error) {
    options.signal?.throwIfAborted()
    if (!isFlowhostError(error)) throw error
    return { file, code: error.code, message: error.message }
  }
}

/** Taking one file at a time in each lane lets other callers' files in between. */
async function mapInLanes<Input, Output>(
  inputs: Input[],
  lanes: number,
  map: (input: Input) => Promise<Output>,
): Promise<Output[]> {
  const outputs: Output[] = []
  const queue = inputs.entries()
  const work = async (): Promise<void> => {
    for (const [index, input] of queue) outputs[index] = await map(input)
  }
  await Promise.all(Array.from({ length: lanes }, work))
  return outputs
}

function logSkip({ file, code, message }: Skipped): void {
  logger().warn({ file, code }, message)
}
