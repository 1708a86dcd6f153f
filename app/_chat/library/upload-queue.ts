import { codeOf, messageOf } from '../../../lib/core/error.ts'
import type { PlacedFile } from './paths.ts'

export interface OutgoingFile extends PlacedFile {
  /** The person has agreed that it takes the place of a file of its name. */
  mayReplace?: boolean
}

export interface Upload extends OutgoingFile {
  state: 'waiting' | 'sending' | 'done' | 'failed'
  sentBytes: number
  problem?: string
  /** It failed because a file that the list did not show has its name. */
  isTaken?: boolean
}

type Send = (
  file: OutgoingFile,
  signal: AbortSignal,
  onProgress: (bytes: number) => void,
) => Promise<void>

/** Browsers open six connections to a server, and the page needs some for itself. */
const atOnce = 3

export const isUnfinished = ({ state }: Upload): boolean =>
  state === 'waiting' || state === 'sending'

/** Sends files a few at a time. One that fails holds up no other, and stays to be tried again. */
export class UploadQueue {
  readonly #send: Send
  readonly #listeners = new Set<() => void>()
  readonly #sending = new Map<string, AbortController>()
  #uploads: Upload[] = []

  constructor(send: Send) {
    this.#send = send
  }

  getUploads = (): Upload[] => this.#uploads

  subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  /** Of two files with one path, the later takes the place of the earlier. */
  add(files: OutgoingFile[]): void {
    const earlier = this.#uploads.some(isUnfinished)
      ? this.#uploads
      : this.#uploads.filter(({ state }) => state === 'failed')
    const uploads = new Map(earlier.map((upload) => [upload.path, upload]))
    for (const { path, file, mayReplace } of files) {
      this.#stop(path)
      uploads.set(path, { path, file, mayReplace, state: 'waiting', sentBytes: 0 })
    }
    this.#set([...uploads.values()])
    this.#sendMore()
  }

  retry(): void {
    this.add(this.#uploads.filter(({ state }) => state === 'failed'))
  }

  /** Sends no more. What has arrived stays. */
  cancel(): void {
    for (const path of this.#sending.keys()) this.#stop(path)
    this.#set(this.#uploads.filter((upload) => !isUnfinished(upload)))
  }

  clear(): void {
    this.cancel()
    this.#set([])
  }

  #sendMore(): void {
    for (const upload of this.#uploads) {
      if (this.#sending.size >= atOnce) return
      if (upload.state === 'waiting') void this.#sendOne(upload)
    }
  }

  async #sendOne(upload: Upload): Promise<void> {
    const stop = new AbortController()
    const change = (fields: Partial<Upload>): void => {
      if (stop.signal.aborted) return
      this.#set(
        this.#uploads.map((each) => (each.path === upload.path ? { ...each, ...fields } : each)),
      )
    }
    this.#sending.set(upload.path, stop)
    change({ state: 'sending' })
    await this.#send(upload, stop.signal, (sentBytes) => change({ sentBytes })).then(
      () => change({ state: 'done' }),
      (error: unknown) =>
        change({
          state: 'failed',
          problem: messageOf(error),
          isTaken: codeOf(error) === 'file_exists',
        }),
    )
    if (stop.signal.aborted) return
    this.#sending.delete(upload.path)
    this.#sendMore()
  }

  #stop(path: string): void {
    this.#sending.get(path)?.abort()
    this.#sending.delete(path)
  }

  #set(uploads: Upload[]): void {
    this.#uploads = uploads
    for (const listener of this.#listeners) listener()
  }
}
