// Lays out a project as `create-llama` does, from its package. None of its code is in this repository.
import {
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { bundleProgram } from '../bundle-program.ts'
import { run } from '../packaging/program.ts'

const version = '0.6.3'
const repository = fileURLToPath(new URL('../..', import.meta.url))
const library = join(repository, 'lib/compat/index.ts')
const olderPackage = /(?<=from ")(llamaindex|@llamaindex\/[\w/-]+)(?=")/g

export const useCases = [
  'agentic_rag',
  'code_generator',
  'deep_research',
  'document_generator',
  'financial_report',
  'hitl',
] as const

export type UseCase = (typeof useCases)[number]

/** Gives `folder` a project for each use case, their packages, and one tsconfig for them all. */
export async function layOutProjects(folder: string): Promise<void> {
  await run(`npm pack create-llama@${version} --prefer-offline --silent`, folder)
  await run(`tar xzf create-llama-${version}.tgz package/dist/templates`, folder)
  const templates = join(folder, 'package/dist/templates')
  for (const useCase of useCases) layOutProject(templates, useCase, join(folder, useCase))
  await installPackages(join(folder, 'node_modules'))

  const tsconfig = {
    extends: './hitl/tsconfig.json',
    compilerOptions: {
      noEmit: true,
      types: ['node'],
      // The library is read as source, which saves building it.
      allowImportingTsExtensions: true,
      // With an outDir, TypeScript refuses sources from outside the folder.
      outDir: null,
      paths: { 'flowhost/compat': [library] },
    },
    include: ['*/src'],
  }
  write(join(folder, 'tsconfig.all.json'), JSON.stringify(tsconfig))
}

function layOutProject(templates: string, useCase: UseCase, project: string): void {
  const hasComponents = readdirSync(join(templates, 'components/ui/use-cases')).includes(useCase)
  const layers = {
    'types/llamaindexserver/nextjs': '.',
    [`components/use-cases/typescript/${useCase}`]: '.',
    'components/providers/typescript/openai': 'src/app',
    'components/ui/layout': 'layout',
    ...(hasComponents && { [`components/ui/use-cases/${useCase}`]: 'components' }),
  }
  for (const [from, to] of Object.entries(layers)) {
    cpSync(join(templates, from), join(project, to), { recursive: true })
  }
  rmSync(join(project, 'src/llamacloud'), { recursive: true })

  for (const name of readdirSync(join(project, 'src'), { recursive: true, encoding: 'utf8' })) {
    if (!name.endsWith('.ts')) continue
    const path = join(project, 'src', name)
    write(path, readFileSync(path, 'utf8').replace(olderPackage, 'flowhost/compat'))
  }
}

/** The templates depend on zod 3, which zod 4 still holds as `zod/v3`. */
async function installPackages(modules: string): Promise<void> {
  const zod3 = join(repository, 'node_modules/zod/v3')
  const bundle = await bundleProgram(library)
  const files = {
    'flowhost/package.json': '{ "type": "module", "exports": { "./compat": "./compat.js" } }',
    'flowhost/compat.js': `export * from ${JSON.stringify(bundle)}`,
    'zod/index.js': `module.exports = require(${JSON.stringify(join(zod3, 'index.cjs'))})`,
    'zod/index.d.ts': `export * from ${JSON.stringify(join(zod3, 'index.js'))}`,
  }
  for (const [name, text] of Object.entries(files)) write(join(modules, name), text)
  for (const name of ['@types', 'dotenv', 'tsx']) {
    symlinkSync(join(repository, 'node_modules', name), join(modules, name))
  }
}

function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, text)
}
