import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

const root = mkdtempSync(join(tmpdir(), 'flowhost-bench-'))
process.on('exit', () => rmSync(root, { recursive: true, force: true, maxRetries: 3 }))

export function scratchFolder(): string {
  return mkdtempSync(join(root, 'project-'))
}
