import { existsSync, readFileSync, statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { packageRoot } from '../../core/package-root.ts'
import { isFile } from '../entry-file.ts'
import { readManifest } from '../manifest.ts'
import { type Files, listFolder } from '../template.ts'
import { namedFiles } from './named-files.ts'
import { isWithin, pathFrom } from './project-paths.ts'
import { rewriteSource } from './rewrite-source.ts'
import { findSources, readyWorkflowsFolder, type Sources } from './sources.ts'
import { isCode } from './syntax-tree.ts'

export interface Project {
  root: string
  /** The file that starts the server. */
  entry: string
}

/** What a project brings of its own to the ejected one. */
export interface ProjectFiles {
  files: Files
  /** Where the entry file is now. */
  entry: string
}

const workflowFolder = 'app/api/chat'
/** Names to which Next gives a meaning under app/. */
const routingFile =
  /(^|\/)(route|page|layout|template|default|loading|error|not-found|sitemap|(apple-)?icon|(opengraph|twitter)-image)\.\w+$/
/** In a checkout, these are Flowhost's and not the project's. */
const checkoutFolders = /^(app|bench|bin|docs|e2e|lib|scripts|templates|test|workflows)(\/|$)/

/**
 * Moves the entry file and what it imports under app/api/chat, in their own arrangement. Components
 * and files that are read by path stay where they are. `taken` holds the paths that the app itself
 * needs, and `aliases` new names for packages.
 */
export async function projectFiles(
  { root, entry }: Project,
  taken: ReadonlySet<string>,
  aliases: ReadonlyMap<string, string>,
): Promise<ProjectFiles> {
  const isOurs = (path: string): boolean => root === packageRoot && taken.has(pathFrom(root, path))
  const served = await findSources(root, [entry], isOurs)
  const staying = stayingFiles(root, served).filter((path) => !taken.has(pathFrom(root, path)))
  const sources = await findSources(root, [entry, ...staying.filter(isCode)], isOurs)
  const moved = mover(root, sources)
  const placeOf = (path: string): string =>
    staying.includes(path) || isOurs(path) ? pathFrom(root, path) : moved(path)

  function contentOf(path: string): string | Buffer {
    const source = sources.get(path)
    if (source?.code === undefined) return readFileSync(path)
    if (source.code.problem) {
      const name = pathFrom(root, path)
      console.error(`${name} is copied as it is, since it does not parse: ${source.code.problem}`)
    }
    const placeIfAny = (other: string | undefined) => other && placeOf(other)
    return rewriteSource(source.code, {
      from: pathFrom(root, path),
      to: placeOf(path),
      placeOfImport: (specifier) => placeIfAny(source.imports.get(specifier)),
      placeOfPath: (text) =>
        isCode(text) && served.has(resolve(root, text)) ? placeOf(resolve(root, text)) : undefined,
      aliases: isWithin(readyWorkflowsFolder, path) ? new Map() : aliases,
    })
  }

  const paths = new Set([...staying, ...sources.keys()])
  const files: Files = new Map([...paths].map((path) => [placeOf(path), contentOf(path)]))
  return { files, entry: placeOf(entry) }
}

function stayingFiles(root: string, served: Sources): string[] {
  const filesUnder = (path: string): string[] =>
    statSync(path).isDirectory() ? listFolder(path, '.').map((name) => join(path, name)) : [path]
  // The server finds a component by its path, even one that a workflow imports for its schema.
  const rendered = ['components', 'layout'].map((name) => join(root, name)).filter(existsSync)
  const named = namedFiles(root, served)
    .filter((path) => root !== packageRoot || !checkoutFolders.test(pathFrom(root, path)))
    .flatMap(filesUnder)
    .filter((path) => !isCode(path) || !served.has(path) || /\.[jt]sx$/.test(path))
    .filter((path) => !isWithin(join(root, 'app'), path) || !routingFile.test(pathFrom(root, path)))
  return [...new Set([...rendered.flatMap(filesUnder), ...named])].filter(isFile)
}

/** Returns what gives a file's place under app/api/chat. */
function mover(root: string, sources: Sources): (path: string) => string {
  // Next makes no routes of what lies in a folder whose name starts with an underscore.
  const hasRoutingName = [...sources.keys()].some((path) => routingFile.test(pathFrom(root, path)))
  const folder = hasRoutingName ? `${workflowFolder}/_workflow` : workflowFolder
  const isModule = readManifest(root).type === 'module'

  return (path) => {
    if (root !== packageRoot && isWithin(readyWorkflowsFolder, path)) {
      return `${folder}/ready-workflows/${pathFrom(readyWorkflowsFolder, path)}`
    }
    const place = `${folder}/${pathFrom(root, path).replaceAll('../', 'parent/')}`
    // The ejected project is a module, where a .js file cannot be CommonJS.
    const isCommonJs = !isModule && sources.get(path)?.code?.program.sourceType !== 'module'
    return isCommonJs ? place.replace(/\.js$/, '.cjs') : place
  }
}
