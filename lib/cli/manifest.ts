import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { FlowhostError, messageOf } from '../core/error.ts'
import { packageRoot } from '../core/package-root.ts'

/** Version ranges by package name. */
export type Dependencies = Record<string, string>

/** A `package.json`. */
export interface Manifest {
  name?: string
  version?: string
  type?: string
  main?: string
  scripts?: Record<string, string>
  dependencies?: Dependencies
  devDependencies?: Dependencies
  optionalDependencies?: Dependencies
  [field: string]: unknown
}

/** The manifest in `folder`, which is empty if there is none. */
export function readManifest(folder: string): Manifest {
  const file = join(folder, 'package.json')
  if (!existsSync(file)) return {}
  try {
    return JSON.parse(readFileSync(file, 'utf8').replace(/^\uFEFF/, ''))
  } catch (cause) {
    throw new FlowhostError('invalid_project', `Cannot read ${file}: ${messageOf(cause)}`, {
      cause,
    })
  }
}

/** Those of `names` that Flowhost itself is built with, at its versions. */
export function ownVersions(names: Iterable<string>): Dependencies {
  const { dependencies, devDependencies } = readManifest(packageRoot)
  const wanted = new Set(names)
  const all = Object.entries({ ...dependencies, ...devDependencies })
  return Object.fromEntries(all.filter(([name]) => wanted.has(name)))
}

/** A name that npm accepts, from any text. */
export function packageNameFrom(text: string): string {
  const name = text
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^-|-$/g, '')
  // A package cannot depend on its namesake.
  return ['', 'flowhost', 'next'].includes(name) ? 'chat-app' : name
}

export function jsonFileText(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`
}
