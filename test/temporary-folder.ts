import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { afterAll, onTestFinished } from 'vitest'

// Not after each test: a pooled worker may still have an earlier folder as its working directory.
const folders: string[] = []
afterAll(() => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true, maxRetries: 3 })
})

/** A folder holding `files` that is removed when the file's tests have ended. */
export function temporaryFolder(files: Record<string, string | Uint8Array> = {}): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'flowhost-')))
  folders.push(folder)
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), content)
  }
  return folder
}

/** Like `temporaryFolder`, and it is the working directory until the test ends. */
export function temporaryProject(files: Record<string, string | Uint8Array> = {}): string {
  const folder = temporaryFolder(files)
  const previous = process.cwd()
  process.chdir(folder)
  onTestFinished(() => process.chdir(previous))
  return folder
}
