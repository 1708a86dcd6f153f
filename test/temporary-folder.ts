import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'

/** A folder holding `files` that is removed when the current test ends. */
export function temporaryFolder(files: Record<string, string | Uint8Array> = {}): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'flowhost-')))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }))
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
