import { Command, InvalidArgumentError } from 'commander'
import { printable } from '../../core/printable.ts'
import { type Check, type CheckRunner, checkRunner } from './check.ts'
import { checkDatabase } from './database.ts'
import { checkModel } from './model.ts'
import { checkNode } from './node.ts'
import { checkRetrieval } from './retrieval.ts'
import { entryOption } from '../entry-file.ts'
import { inProject } from '../project.ts'

interface DoctorOptions {
  /** In seconds. */
  timeout: number
  json?: boolean
  entry?: string
}

export function doctorCommand(): Command {
  return new Command('doctor')
    .description('check Node, the models, Qdrant, the index and the database')
    .option('--timeout <seconds>', 'the longest that one check may take', parseSeconds, 30)
    .addOption(entryOption())
    .option('--json', 'print the findings as JSON')
    .action(doctor)
}

function parseSeconds(text: string): number {
  const seconds = Number(text)
  if (seconds > 0 && seconds <= 3600) return seconds
  throw new InvalidArgumentError('Give a number of seconds, above 0 and up to 3600.')
}

async function doctor({ timeout, json, entry }: DoctorOptions): Promise<void> {
  const checks = await inProject(
    (settings) => checkAll(checkRunner(timeout), settings?.databaseUrl),
    entry,
  )
  const failures = checks.filter(({ status }) => status === 'fail').length
  if (failures > 0) process.exitCode = 1
  if (json) return console.log(JSON.stringify({ ok: failures === 0, checks }, null, 2))

  const summary = failures === 0 ? 'No check failed.' : `${failures} of ${checks.length} failed.`
  console.log([...checks.map(describe), '', summary].join('\n'))
}

async function checkAll(run: CheckRunner, databaseUrl?: string): Promise<Check[]> {
  const groups = [
    checkNode(run),
    checkModel(run),
    checkRetrieval(run),
    checkDatabase(run, databaseUrl),
  ]
  return (await Promise.all(groups)).flat()
}

function describe({ status, name, message }: Check): string {
  return `${status.padEnd(6)}${name.padEnd(12)}${printable(message)}`
}
