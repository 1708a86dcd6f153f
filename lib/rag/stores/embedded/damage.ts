import { existsSync, renameSync, rmSync, statSync } from 'node:fs'
import { codeOf, FlowhostError, messageOf } from '../../../core/error.ts'
import { openInBackground } from '../../../core/sqlite.ts'

/** A check reads every page, so a large file that keeps changing gets few. */
const largeFile = { bytes: 32 * 1024 * 1024, checkEveryMs: 600_000 }

/** A connection in the background returns no rows, so the verdict has to arrive as an error. */
const checkPages = `
  PRAGMA busy_timeout = 5000;
  PRAGMA temp_store = MEMORY;
  CREATE TEMP TABLE verdict (text CONSTRAINT "its pages are malformed" CHECK (text = 'ok'));
  INSERT INTO verdict SELECT * FROM pragma_quick_check(1);`

/** The error to show for `cause`, if it says that the file is damaged. */
export function damageBehind(cause: unknown, file: string): FlowhostError | undefined {
  const isDamage =
    cause instanceof SyntaxError ||
    /NOTADB|CORRUPT/.test(codeOf(cause) ?? '') ||
    /malformed|not a database/.test(messageOf(cause))
  if (!isDamage) return undefined
  return new FlowhostError(
    'index_damaged',
    `The index ${file} is damaged. Run \`flowhost ingest --rebuild\` to repair it. Is it not the index of data/? Delete its folder and index again.`,
    { cause },
  )
}

/** Looks for damage off the event loop, and again only once the file has changed. */
export class DamageCheck {
  readonly #file: string
  #latest: { stamp: string; time: number; verdict: Promise<void> } | undefined

  constructor(file: string) {
    this.#file = file
  }

  run(): Promise<void> {
    const stats = statSync(this.#file, { throwIfNoEntry: false })
    if (!stats) return Promise.resolve()
    const stamp = `${stats.size} ${stats.mtimeMs}`
    const latest = this.#latest
    const isRecent = latest && Date.now() - latest.time < largeFile.checkEveryMs
    if (latest?.stamp === stamp || (isRecent && stats.size > largeFile.bytes)) return latest.verdict
    this.#latest = { stamp, time: Date.now(), verdict: this.#check() }
    return this.#latest.verdict
  }

  /** The next run looks again. */
  forget(): void {
    this.#latest = undefined
  }

  async #check(): Promise<void> {
    const database = openInBackground(this.#file)
    try {
      await database.exec(checkPages)
    } catch (cause) {
      const damage = damageBehind(cause, this.#file)
      if (!damage) this.forget()
      throw damage ?? cause
    } finally {
      database.close()
    }
  }
}

/** Makes way for a new file. The old one is kept, in case something can be saved from it. */
export function moveAside(file: string): void {
  rmSync(`${file}-shm`, { force: true })
  for (const suffix of ['-wal', '']) {
    if (existsSync(file + suffix)) renameSync(file + suffix, `${file}.damaged${suffix}`)
  }
}
