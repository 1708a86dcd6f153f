import { resolve } from 'node:path'
import { Command } from 'commander'
import { entryOption, findEntry } from '../entry-file.ts'
import { nextSteps } from '../next-steps.ts'
import { ejectProject } from './eject-project.ts'

export function ejectCommand(): Command {
  return new Command('eject')
    .description('copy this project into an ordinary Next project that does not need Flowhost')
    .argument('[dir]', 'a new or empty folder', 'next')
    .addOption(entryOption())
    .action(eject)
}

async function eject(dir: string, options: { entry?: string }): Promise<void> {
  const root = process.cwd()
  const target = resolve(dir)
  await ejectProject({ root, entry: findEntry(root, options.entry) }, target)
  const steps = nextSteps(target, ['npm install', 'npm run dev'])
  console.log(`Ejected to ${target}. To start it:\n\n${steps}\n`)
}
