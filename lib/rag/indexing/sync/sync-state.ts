import { createWriteStream, existsSync } from 'node:fs'
import { rename, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import { codeOf } from '../../../core/error.ts'
import { currentScope } from '../../../core/scope.ts'
import { Sqlite } from '../../../core/sqlite.ts'
import { linesOf } from '../../lines-of.ts'
import type { WrittenIndex } from '../revisions/revision-writer.ts'

type Lines = Iterable<string> | AsyncIterable<string>

/** What syncs keep beside the store: a lock, and a few named lists of lines. */
export interface SyncState {
  /** Runs one action at a time. `onWait` hears that another is under way. */
  exclusively<T>(action: () => Promise<T>, onWait?: () => void): Promise<T>
  /** A list that was never written has no lines. */
  read(name: string): Lines
  /** Replaces a list whole, or not at all. */
  write(name: string, lines: Lines): Promise<void>
  remove(name: string): Promise<void>
}

export interface SyncedIndex extends WrittenIndex {
  state: SyncState
}

/** State that outlives the process, and that the processes of one machine share. */
export class StateOnDisk implements SyncState {
  readonly #folder: string

  constructor(folder: string) {
    this.#folder = folder
  }

  /** The lock is an open transaction, which the system releases however its process dies. */
  async exclusively<T>(action: () => Promise<T>, onWait?: () => void): Promise<T> {
    const lock = new Sqlite(this.#pathOf('sync.lock'))
    try {
      lock.exec('PRAGMA busy_timeout = 0')
      await waitUntil(() => tryToLock(lock), onWait)
      return await action()
    } finally {
      lock.rollBack()
      lock.close()
    }
  }

  read(name: string): Lines {
    const path = this.#pathOf(name)
    return existsSync(path) ? linesOf(path) : []
  }

  async write(name: string, lines: Lines): Promise<void> {
    const path = this.#pathOf(name)
    async function* ended(): AsyncGenerator<string> {
      for await (const line of lines) yield `${line}\n`
    }
    await pipeline(ended, createWriteStream(`${path}.new`, { flush: true }))
    await rename(`${path}.new`, path)
  }

  remove(name: string): Promise<void> {
    return rm(this.#pathOf(name), { force: true })
  }

  #pathOf(name: string): string {
    return join(/* turbopackIgnore: true */ this.#folder, name)
  }
}

export class StateInMemory implements SyncState {
  readonly #lists = new Map<string, string[]>()
  #isLocked = false

  async exclusively<T>(action: () => Promise<T>, onWait?: () => void): Promise<T> {
    await waitUntil(() => !this.#isLocked && (this.#isLocked = true), onWait)
    return action().finally(() => (this.#isLocked = false))
  }

  read(name: string): string[] {
    return this.#lists.get(name) ?? []
  }

  async write(name: string, lines: Lines): Promise<void> {
    const list: string[] = []
    for await (const line of lines) list.push(line)
    this.#lists.set(name, list)
  }

  async remove(name: string): Promise<void> {
    this.#lists.delete(name)
  }
}

async function waitUntil(succeeds: () => boolean, onWait?: () => void): Promise<void> {
  for (let attempt = 0; !succeeds(); attempt++) {
    if (attempt === 0) onWait?.()
    await sleep(100, undefined, { signal: currentScope().signal })
  }
}

function tryToLock(lock: Sqlite): boolean {
  try {
    lock.exec('BEGIN IMMEDIATE')
    return true
  } catch (error) {
    if (codeOf(error)?.startsWith('SQLITE_BUSY')) return false
    throw error
  }
}
