import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'

/** The first of these programs that is on the `PATH`. */
export function onPath(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean)
  const candidates = names.flatMap((name) => folders.map((folder) => join(folder, name)))
  return candidates.find((path) => existsSync(path))
}
