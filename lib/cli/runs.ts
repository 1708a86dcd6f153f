import { Command } from 'commander'
import { Access } from '../chat/access.ts'
import type { Factories } from '../chat/answering/saved-run.ts'
import { userOf } from '../chat/caller.ts'
import { openQuestionsOf } from '../chat/conversations/questions.ts'
import { judge } from '../chat/waiting/deploy-check.ts'
import { waitsOf } from '../chat/waiting/pause.ts'
import { messageOf } from '../core/error.ts'
import { withoutSecrets } from '../core/log.ts'
import { printable } from '../core/printable.ts'
import { type UnfinishedRun, unfinishedRuns } from '../db/unfinished-runs.ts'
import { hostedWorkflows } from '../server/catalog.ts'
import type { ServerSettings } from '../server/settings.ts'
import { entryOption, findEntry } from './entry-file.ts'
import { chatStoreOf, inProject, withLogsOnStandardError } from './project.ts'

interface RunsOptions {
  check?: boolean
  json?: boolean
  entry?: string
}

interface ListedRun {
  id: string
  chatId: string
  user: string | null
  workflow: string
  status: string
  createdAt: string
  waitsFor: string[]
  /** With `--check`: why this code could not continue it. */
  problem?: string
}

export function runsCommand(): Command {
  return new Command('runs')
    .description('list the runs that are running or waiting')
    .option('--check', 'exit with 1 if this code could not continue one of them')
    .option('--json', 'print the runs as JSON')
    .addOption(entryOption())
    .action(runs)
}

async function runs({ check, json, entry }: RunsOptions): Promise<void> {
  const listed: ListedRun[] = []
  async function list(settings?: ServerSettings): Promise<void> {
    for await (const saved of unfinishedRuns(chatStoreOf(settings))) {
      const problem = check ? await problemOf(factoriesOf(settings!), saved) : undefined
      listed.push({ ...describe(saved), problem })
    }
  }
  // A check needs the project's own code, so there it is an error if that does not load.
  await withLogsOnStandardError(() => inProject(list, check ? findEntry('.', entry) : entry))

  const stranded = listed.filter(({ problem }) => problem !== undefined).length
  if (stranded > 0) process.exitCode = 1
  if (json) return console.log(JSON.stringify({ runs: listed }, null, 2))
  for (const run of listed) console.log(toLines(run))
  const verdict = stranded > 0 ? `cannot continue ${stranded}` : 'can continue them all'
  if (listed.length === 0) console.log('No run is unfinished.')
  else console.log(`\nUnfinished runs: ${listed.length}.${check ? ` This code ${verdict}.` : ''}`)
}

function factoriesOf(settings: ServerSettings): Factories {
  const access = new Access(settings.access)
  return {
    workflows: hostedWorkflows(settings, undefined, access),
    access,
    limits: settings.limits,
  }
}

async function problemOf(factories: Factories, saved: UnfinishedRun): Promise<string | undefined> {
  try {
    return (await judge(factories, saved)).problem
  } catch (error) {
    return `Its factory failed: ${withoutSecrets(messageOf(error))}`
  }
}

function describe({ run }: UnfinishedRun): ListedRun {
  const { id, chatId, owner, workflow, status, createdAt } = run
  const replies = openQuestionsOf(run).filter(({ forOthers }) => !forOthers)
  const waitsFor = [
    ...replies.map(({ part }) => `reply to ${part.type}`),
    ...waitsOf({ ...run, stranded: null }).map(({ kind, label, dueAt }) => {
      return `${kind} ${label}${dueAt ? ` until ${new Date(dueAt).toISOString()}` : ''}`
    }),
  ]
  return {
    id,
    chatId,
    user: userOf(owner),
    workflow,
    status,
    createdAt: new Date(createdAt).toISOString(),
    waitsFor: status === 'waiting' ? waitsFor : [],
  }
}

function toLines({ id, status, workflow, user, waitsFor, problem }: ListedRun): string {
  const head = [id, status, workflow, user ?? '-', waitsFor.join('; ')].map(printable).join('  ')
  return problem ? `${head}\n  Cannot continue: ${printable(problem)}` : head
}
