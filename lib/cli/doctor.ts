import { Command, InvalidArgumentError } from 'commander'
import { printable } from '../rag/indexing/sync-display.ts'
import { type Check, type CheckRunner, checkRunner } from './doctor/check.ts'
import { checkDatabase } from './doctor/database.ts'
import { checkModel } from './doctor/model.ts'
import { checkNode } from './doctor/node.ts'
import { checkRetrieval } from './doctor/retrieval.ts'

interface DoctorOptions {
  /** In seconds. */
  timeout: number
  json?: boolean
}

export function doctorCommand(): Command {
  return new Command('doctor')
    .description('check Node, the models, Qdrant, the index and the database, as set in .env')
    .option('--timeout <seconds>', 'the longest that one check may take', parseSeconds, 30)
    .option('--json', 'print the findings as JSON')
    .action(doctor)
}

function parseSeconds(text: string): number {
  const seconds = Number(text)
  if (seconds > 0 && seconds <= 3600) return seconds
  throw new InvalidArgumentError('Give a number of seconds, above 0 and up to 3600.')
}

async function doctor({ timeout, json }: DoctorOptions): Promise<void> {
  const checks = await checkAll(checkRunner(timeout))
  const failures = checks.filter(({ status }) => status === 'fail').length
  if (failures > 0) process.exitCode = 1
  if (json) return console.log(JSON.stringify({ ok: failures === 0, checks }, null, 2))

  const summary = failures === 0 ? 'No check failed.' : `${failures} of ${checks.length} failed.`
  console.log([...checks.map(describe), '', summary].join('\n'))
}

async function checkAll(run: CheckRunner): Promise<Check[]> {
  const groups = [checkNode(run), checkModel(run), checkRetrieval(run), checkDatabase(run)]
  return (await Promise.all(groups)).flat()
}

function describe({ status, name, message }: Check): string {
  return `${status.padEnd(6)}${name.padEnd(12)}${printable(message)}`
}
