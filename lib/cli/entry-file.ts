import { readFileSync, statSync } from 'node:fs'
import { resolve } from 'node:path'
import { Option } from 'commander'
import { FlowhostError } from '../core/error.ts'
import { readManifest } from './manifest.ts'

const usualEntries = ['', 'src/', 'app/'].flatMap((folder) =>
  ['index', 'server', 'main', 'app'].flatMap((name) =>
    ['ts', 'mts', 'js', 'mjs'].map((extension) => `${folder}${name}.${extension}`),
  ),
)

const startsServer = /\b(ChatServer|LlamaIndexServer|createChatApp)\b/

export function entryOption(): Option {
  return new Option('--entry <file>', 'the file that starts the server, if it is not found')
}

export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile()
  } catch {
    return false
  }
}

/** The path of the program that starts the server of the project in `root`. */
export function findEntry(root: string, named?: string): string {
  if (named !== undefined) {
    if (isFile(resolve(root, named))) return resolve(root, named)
    throw new FlowhostError('no_entry', `There is no file ${resolve(root, named)}.`)
  }
  const { scripts = {} } = readManifest(root)
  const inScripts = `${scripts.start} ${scripts.dev}`.match(/[^\s'"=]+\.[cm]?[jt]sx?\b/g) ?? []
  const entry = [
    ...inScripts.filter((name) => !/^(\.\/)?(dist|build)\//.test(name)),
    ...usualEntries,
  ]
    .map((name) => resolve(root, name))
    .find((path) => isFile(path) && startsServer.test(readFileSync(path, 'utf8')))
  if (entry) return entry
  throw new FlowhostError(
    'no_entry',
    `Found no file in ${resolve(root)} that starts a ChatServer. Run this in your project, or name the file with --entry.`,
  )
}
