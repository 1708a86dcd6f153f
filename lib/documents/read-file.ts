import { stat } from 'node:fs/promises'
import { resolve } from 'node:path'
import { logger } from '../core/log.ts'
import { callReader, customReaderFor, type FileReader } from './custom-readers.ts'
import { Document, type Metadata, TextNode, type TextNodeInit } from './document.ts'
import { checkFileSize, type FileLimits, fileLimits } from './file-limits.ts'
import type { JsonOptions } from './formats/json.ts'
import { ocrSettings } from './ocr/languages.ts'
import type { ParseJob } from './parse-worker.ts'
import type { ReadProgress, ReadWarning } from './reading.ts'
import { SentenceSplitter } from './splitting/sentence-splitter.ts'
import { toSkip } from './skipped.ts'
import { type JobOptions, longestDelayMs, timedOut, WorkerPool } from './workers/worker-pool.ts'

export interface ReadOptions {
  /** Put on every result, and left out of embedded text. Its `file_name` decides the format. */
  metadata?: Metadata
  limits?: Partial<FileLimits>
  json?: JsonOptions
  /** Replaces the registered reader. With `null`, the built-in one is used. */
  reader?: FileReader | null
  /** With `false`, scans and pictures are left out, and reported as when OCR is off. */
  ocr?: boolean
  signal?: AbortSignal
  /** Hears of what is left out of the file, such as an unreadable page. Default: the log. */
  onWarning?: (warning: ReadWarning) => void
  /** Hears how many scanned pages have been read. A file that needs no OCR reports nothing. */
  onProgress?: (progress: ReadProgress) => void
}

export interface ReadNodesOptions extends ReadOptions {
  onNode(node: TextNode): void
}

export const parsers = new WorkerPool<ParseJob, TextNodeInit>('documents/parse-worker')

/** Parses a file off the main thread. Throws a `FlowhostError` with a skip code. */
export async function readDocuments(path: string, options: ReadOptions = {}): Promise<Document[]> {
  const job = await prepare(path, options)
  return parsers.run(job, await jobOptions(job, options), (init) => new Document(init))
}

/**
 * Parses and splits a file off the main thread, and hands over each node as it arrives, so that a
 * large file need not be in memory. Throws a `FlowhostError` with a skip code.
 */
export async function readNodes(path: string, options: ReadNodesOptions): Promise<void> {
  const { chunkSize, chunkOverlap } = new SentenceSplitter()
  const job = { ...(await prepare(path, options)), split: { chunkSize, chunkOverlap } }
  await parsers.run(job, await jobOptions(job, options), (init) =>
    options.onNode(new TextNode(init)),
  )
}

async function jobOptions(
  { path, name, limits }: ParseJob,
  options: ReadOptions,
): Promise<JobOptions> {
  const log = ({ code, message }: ReadWarning): void => logger().warn({ file: name, code }, message)
  // The worker says why a file cannot be opened.
  const stats = await stat(path).catch(() => undefined)
  return { ...options, limits, fileSize: stats?.size, onWarning: options.onWarning ?? log }
}

async function prepare(path: string, options: ReadOptions): Promise<ParseJob> {
  const { metadata = {}, json, signal } = options
  const name = typeof metadata.file_name === 'string' ? metadata.file_name : path
  const { reader = customReaderFor(name) } = options
  const limits = fileLimits(options.limits)
  const ocr = { ...ocrSettings(), ...(options.ocr === false && { languages: [] }) }
  const job = { path: resolve(path), name, metadata, json, limits, ocr }
  if (!reader) return job

  try {
    checkFileSize((await stat(job.path)).size, job.limits)
    // An abort from here on is heard by `inTime`.
    signal?.throwIfAborted()
    const sections = await inTime(callReader(reader, job.path), { limits: job.limits, signal })
    return { ...job, sections: structuredClone(sections) }
  } catch (error) {
    signal?.throwIfAborted()
    throw toSkip(error)
  }
}

/** A custom reader is a closure, which cannot move to a worker. It can only be given up on. */
function inTime<T>(reading: Promise<T>, { limits, signal }: JobOptions): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(
      () => fail(timedOut(limits)),
      Math.min(limits.parseTimeMs, longestDelayMs),
    )
    const onAbort = (): void => fail(signal?.reason)
    const stopWaiting = (): void => {
      clearTimeout(timer)
      signal?.removeEventListener('abort', onAbort)
    }
    const fail = (reason: unknown): void => {
      stopWaiting()
      reject(reason)
    }
    signal?.addEventListener('abort', onAbort)
    reading.then(resolve, reject).finally(stopWaiting)
  })
}
