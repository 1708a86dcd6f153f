import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { isWithin, pathFrom } from './project-paths.ts'
import type { Sources } from './sources.ts'

/** These are copied in their own way, or not at all. */
const handledElsewhere =
  /^(data|output|storage|node_modules|vendor|dist|\.git|\.next|\.env|package(-lock)?\.json)(\/|$)/

/**
 * The files and folders whose paths appear in strings of `sources`, as in
 * `readFile('prompts/system.md')`. It is a guess, and errs on the side of copying.
 */
export function namedFiles(root: string, sources: Sources): string[] {
  return [...sources]
    .flatMap(([source, { code }]) => {
      if (!code) return []
      const bases = /import\.meta|__(dir|file)name/.test(code.text)
        ? [root, dirname(source)]
        : [root]
      return code.literals
        .filter(({ text, isImport }) => !isImport && text.length < 200 && !/[\n\0]/.test(text))
        .map(({ text }) => text.replace(/^\$\{[^}]*\}/, '').replace(/[^/]*\$\{.*/, ''))
        .filter((text) => /[^./\\\s]/.test(text))
        .flatMap((text) => bases.map((base) => join(base, text)))
    })
    .filter((path) => path !== root && isWithin(root, path) && existsSync(path))
    .filter((path) => !handledElsewhere.test(pathFrom(root, path)))
}
