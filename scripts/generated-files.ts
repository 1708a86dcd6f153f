import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { parseArgs } from 'node:util'
import { format, resolveConfig } from 'prettier'
import { packageRoot } from '../lib/core/package-root.ts'

/** Writes files, given by their paths in the repository. With `--check`, fails if any would change. */
export async function writeOrCheck(files: Record<string, string>, command: string): Promise<void> {
  const { check } = parseArgs({ options: { check: { type: 'boolean' } } }).values
  for (const [name, text] of Object.entries(files)) {
    const filepath = join(packageRoot, name)
    const formatted = await format(text, { ...(await resolveConfig(filepath)), filepath })
    if (!check) {
      mkdirSync(dirname(filepath), { recursive: true })
      writeFileSync(filepath, formatted)
    } else if (!existsSync(filepath) || readFileSync(filepath, 'utf8') !== formatted) {
      console.error(`${name} is out of date. Run "${command}", and read the diff for breaks.`)
      process.exitCode = 1
    }
  }
}
