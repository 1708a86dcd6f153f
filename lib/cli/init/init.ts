import { existsSync } from 'node:fs'
import { mkdir, writeFile } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { Command } from 'commander'
import { jsonFileText, readManifest } from '../manifest.ts'
import { nextSteps } from '../next-steps.ts'
import { writeFiles } from '../template.ts'
import { install, packInto } from './npm.ts'
import { scaffoldFiles, scaffoldManifest } from './scaffold.ts'

export function initCommand(): Command {
  return new Command('init')
    .description('create a project, with a workflow, a component, a layout and documents')
    .argument('[dir]', 'where to create it; no file there is overwritten', '.')
    .option('--no-install', 'do not run npm install')
    .action(init)
}

async function init(dir: string, options: { install: boolean }): Promise<void> {
  const folder = resolve(dir)
  const existing = readManifest(folder)
  const files = scaffoldFiles(folder)
  await mkdir(folder, { recursive: true })

  // The registry's package of this name, if there ever is one, is not ours.
  const declared = existing.dependencies?.flowhost ?? existing.devDependencies?.flowhost
  const flowhost = declared ?? `file:vendor/${await packInto(join(folder, 'vendor'))}`
  await writeFiles(folder, files)
  const manifest = scaffoldManifest(folder, existing, flowhost)
  await writeFile(join(folder, 'package.json'), jsonFileText(manifest))
  if (options.install) await install(folder)

  const isInstalled = existsSync(join(folder, 'node_modules', 'flowhost'))
  const start = existing.scripts?.start ? 'npx tsx index.ts' : 'npm start'
  const steps = nextSteps(folder, isInstalled ? [start] : ['npm install', start])
  console.log(`Created a project in ${folder}. To start it:\n\n${steps}\n`)
}
