import { createRequire } from 'node:module'
import { isAbsolute, join, resolve } from 'node:path'
import { packageRoot } from '../../core/package-root.ts'
import { type Dependencies, type Manifest, ownVersions, readManifest } from '../manifest.ts'
import type { Files } from '../template.ts'
import { packageOf } from './literals.ts'
import { pathFrom } from './project-paths.ts'
import { readCode } from './source-code.ts'
import { isCode } from './syntax-tree.ts'

const tools = [
  '@tailwindcss/postcss',
  '@types/node',
  'eslint',
  'eslint-config-next',
  'prettier',
  'prettier-plugin-tailwindcss',
  'typescript',
]
/** The page works only with its own copy of these. */
const unique = /^(flowhost|next|react|react-dom|tsx|tailwindcss|@tailwindcss\/.*)$/

/** What the project in `root` declares, apart from Flowhost and what Flowhost declares. */
function declaredBy(root: string): Manifest {
  return root === packageRoot ? {} : readManifest(root)
}

function allOf({ dependencies, devDependencies, optionalDependencies }: Manifest): Dependencies {
  return { ...devDependencies, ...optionalDependencies, ...dependencies }
}

export function packagesImportedBy(files: Files): Set<string> {
  const code = [...files].filter(([path]) => isCode(path))
  return new Set(code.flatMap(([path, content]) => importedPackages(path, String(content))))
}

function importedPackages(path: string, text: string): string[] {
  const { literals } = readCode(path, text)
  return literals.flatMap(({ text, isImport }) => (isImport && packageOf(text)) || [])
}

/** Parsing all of the app takes seconds, so only the files that quote `name` are read. */
function isImportedBy(files: Files, name: string): boolean {
  return [...files].some(
    ([path, content]) =>
      isCode(path) &&
      [`'${name}'`, `'${name}/`].some((quoted) => content.includes(quoted)) &&
      importedPackages(path, String(content)).includes(name),
  )
}

/** The dependencies of the app's own files, before the project's are added. */
export function appDependencies(
  files: Files,
): Required<Pick<Manifest, 'dependencies' | 'devDependencies'>> {
  const { dependencies = {}, devDependencies = {} } = readManifest(packageRoot)
  const others = Object.keys(devDependencies).map((name) => name.replace(/^@types\//, ''))
  const used = [...others.filter((name) => isImportedBy(files, name)), ...Object.keys(dependencies)]
  const types = used.map((name) => `@types/${name}`)
  const forBuilding = [...used, ...types, ...tools].filter((name) => !(name in dependencies))
  return { dependencies, devDependencies: ownVersions(forBuilding) }
}

/**
 * New names for the project's packages of which the app needs another major version, such as
 * `zod-v3`. One package.json cannot list a name twice.
 */
export function packageAliases(root: string, app: Manifest): Map<string, string> {
  const ours = allOf(app)
  const aliases = new Map<string, string>()
  for (const [name, range] of Object.entries(allOf(declaredBy(root)))) {
    const isTool = tools.includes(name) || name.startsWith('@types/')
    if (!ours[name] || isTool || unique.test(name) || range.includes(':')) continue
    const major = majorOf(installedVersion(root, name) ?? range)
    if (major && major !== majorOf(ours[name])) aliases.set(name, `${name}-v${major}`)
  }
  return aliases
}

function majorOf(version: string): string | undefined {
  return /\d+/.exec(version)?.[0]
}

function installedVersion(root: string, name: string): string | undefined {
  const folders = createRequire(join(root, 'package.json')).resolve.paths(name) ?? []
  return folders.map((folder) => readManifest(join(folder, name)).version).find(Boolean)
}

interface Merge {
  root: string
  target: string
  app: Manifest
  aliases: ReadonlyMap<string, string>
  /** The packages that the project's files import. */
  imported: ReadonlySet<string>
}

/** The app's dependencies together with the project's. */
export function mergeDependencies({ root, target, app, aliases, imported }: Merge): Manifest {
  const ours = allOf(app)
  const declared = declaredBy(root)
  const carry = (theirs: Dependencies = {}): Dependencies =>
    Object.fromEntries(
      Object.entries(theirs).flatMap(([name, range]) => {
        const alias = aliases.get(name)
        if (alias) return imported.has(alias) ? [[alias, `npm:${name}@${range}`]] : []
        if (name === 'flowhost') return []
        return [[name, ours[name] ?? rebased(range, root, target)]]
      }),
    )

  // The server loads these as it runs, so they must survive `npm install --omit=dev`.
  const atRunTime = Object.entries({ ...ownVersions(imported), ...carry(declared.devDependencies) })
  const dependencies = {
    ...Object.fromEntries(atRunTime.filter(([name]) => imported.has(name))),
    ...carry(declared.dependencies),
    ...app.dependencies,
  }
  const others = Object.entries({ ...carry(declared.devDependencies), ...app.devDependencies })
  return {
    dependencies: sorted(Object.entries(dependencies)),
    devDependencies: sorted(others.filter(([name]) => !(name in dependencies))),
    optionalDependencies: declared.optionalDependencies && carry(declared.optionalDependencies),
    overrides: declared.overrides,
  }
}

/** A dependency on a path still means the same folder or tarball. */
function rebased(range: string, root: string, target: string): string {
  const path = /^(?:file:|(?=\.\.?\/))(.+)/.exec(range)?.[1]
  return path && !isAbsolute(path) ? `file:${pathFrom(target, resolve(root, path))}` : range
}

function sorted(entries: [string, string][]): Dependencies {
  return Object.fromEntries(entries.toSorted(([a], [b]) => a.localeCompare(b, 'en')))
}
