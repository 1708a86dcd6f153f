import { existsSync, readdirSync } from 'node:fs'
import { mkdir, rm } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { FlowhostError } from '../../core/error.ts'
import { packageRoot } from '../../core/package-root.ts'
import { isFile } from '../entry-file.ts'
import { jsonFileText, packageNameFrom, readManifest } from '../manifest.ts'
import { type Files, writeFiles } from '../template.ts'
import { appFiles, fillTemplate } from './app-files.ts'
import { copyState } from './copy-state.ts'
import {
  appDependencies,
  mergeDependencies,
  packageAliases,
  packagesImportedBy,
} from './dependencies.ts'
import { type Project, projectFiles } from './project-files.ts'
import { isWithin } from './project-paths.ts'

const scripts = {
  // Left to itself, Next listens on every address.
  dev: 'next dev --hostname 127.0.0.1',
  build: 'next build',
  start: 'next start --hostname 127.0.0.1 --keepAliveTimeout 65000',
  flowhost: 'tsx scripts/flowhost.ts',
  ingest: 'tsx scripts/flowhost.ts ingest',
  lint: 'eslint .',
  typecheck: 'tsc',
  format: 'prettier --write .',
}

/** Writes `project` as a Next project in `target`. If that fails, `target` is left as it was. */
export async function ejectProject(project: Project, target: string): Promise<void> {
  checkTarget(project.root, target)
  const files = await ejectedFiles(project, target)
  const created = await mkdir(target, { recursive: true })
  try {
    await writeFiles(target, files)
    await copyState(project.root, target)
  } catch (error) {
    const written = created ? [created] : readdirSync(target).map((name) => join(target, name))
    for (const path of written) await rm(path, { recursive: true, force: true })
    throw error
  }
}

function checkTarget(root: string, target: string): void {
  if (isFile(target) || (existsSync(target) && readdirSync(target).length > 0)) {
    const message = `${target} is not an empty folder. Nothing was changed. Name a new or empty one.`
    throw new FlowhostError('target_not_empty', message)
  }
  const copied = ['data', 'output', 'storage'].find((name) => isWithin(join(root, name), target))
  if (copied) {
    const message = `${target} is inside ${copied}/, which is copied into it. Name another folder.`
    throw new FlowhostError('target_inside_project', message)
  }
}

async function ejectedFiles(project: Project, target: string): Promise<Files> {
  const { root } = project
  const ours = appFiles()
  const app = appDependencies(ours)
  const aliases = packageAliases(root, app)
  const theirs = await projectFiles(project, new Set(ours.keys()), aliases)
  const imported = packagesImportedBy(theirs.files)
  const dependencies = mergeDependencies({ root, target, app, aliases, imported })
  const name = packageNameFrom(readManifest(root).name ?? basename(root))
  const { engines } = readManifest(packageRoot)

  const files: Files = new Map([...theirs.files, ...ours])
  fillTemplate(files, {
    name,
    entry: `@/${theirs.entry}`,
    entryPath: theirs.entry,
    externalPackages: Object.keys(dependencies.dependencies ?? {}).filter(
      (each) => imported.has(each) && !(each in app.dependencies || each in app.devDependencies),
    ),
  })
  const manifest = { name, private: true, type: 'module', engines, scripts, ...dependencies }
  files.set('package.json', jsonFileText(manifest))
  if (Object.values(dependencies.dependencies ?? {}).some((range) => range.startsWith('file:'))) {
    files.set('.npmrc', '# Next follows no link out of the project.\ninstall-links=true\n')
  }
  return files
}
