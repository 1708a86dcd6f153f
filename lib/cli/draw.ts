import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { Command } from 'commander'
import type { z } from 'zod'
import type { ChatBody } from '../chat/authoring/workflow-factory.ts'
import type { Workflows } from '../chat/answering/workflows.ts'
import { FlowhostError } from '../core/error.ts'
import { hostedWorkflows } from '../server/catalog.ts'
import { launcher } from '../server/launcher.ts'
import { type ServerSettings, workflowOptionsSchema } from '../server/options.ts'
import { drawAllFlows, isWorkflow } from '../workflow/index.ts'
import { entryOption, findEntry, isFile } from './entry-file.ts'

type Exports = Record<string, unknown>

interface DrawOptions {
  entry?: string
  json?: boolean
}

const startPatienceMs = 30_000

export function drawCommand(): Command {
  return new Command('draw')
    .description("print a workflow's steps and events as a Mermaid chart")
    .argument('[workflow]', "the name of one of the server's workflows, or a file that exports one")
    .addOption(entryOption())
    .option('--json', 'print the graph as JSON')
    .action(draw)
}

async function draw(target: string | undefined, { entry, json }: DrawOptions): Promise<void> {
  const file = target !== undefined && isFile(target) ? resolve(target) : undefined
  const workflow = await withLogsOnStandardError(async () => {
    const workflows = await loadWorkflows(file ?? findEntry(process.cwd(), entry))
    const choose = await workflows.chooser(file ? undefined : target)
    const name = choose()
    const body: ChatBody = {
      id: 'draw',
      workflow: name,
      messages: [{ id: 'draw', role: 'user', parts: [{ type: 'text', text: 'Hello' }] }],
    }
    return workflows.build(name, body, { user: null, signal: new AbortController().signal })
  })
  console.log(json ? JSON.stringify(workflow.graph(), null, 2) : drawAllFlows(workflow))
}

/** What the project prints must not end up in the chart. */
async function withLogsOnStandardError<T>(action: () => Promise<T>): Promise<T> {
  const { log, info, debug, error } = console
  Object.assign(console, { log: error, info: error, debug: error })
  try {
    return await action()
  } finally {
    Object.assign(console, { log, info, debug })
  }
}

/** Runs `file` for the workflows that it exports or gives to a server. No server starts. */
async function loadWorkflows(file: string): Promise<Workflows> {
  const started = new Promise<ServerSettings>((resolve) => {
    launcher.current = async (settings) => {
      resolve(settings)
      return { url: '', close: async () => {} }
    }
  })
  const { register } = await import('tsx/esm/api')
  register()
  const commonJs = await import('tsx/cjs/api')
  commonJs.register()
  const exported = exportedWorkflows(await import(pathToFileURL(file).href))
  // The options of a server that has started win, and it may yet do so unless there are exports.
  const options = await Promise.race([started, exported ?? gaveUp()])
  if (options) return hostedWorkflows(options, undefined)
  throw new FlowhostError(
    'no_workflow',
    `${file} starts no ChatServer, and exports no workflow, "workflowFactory" or "workflows".`,
  )
}

function exportedWorkflows(module: Exports): z.output<typeof workflowOptionsSchema> | undefined {
  // A CommonJS file's exports arrive as its default.
  const nested = isWorkflow(module.default) ? {} : Object(module.default)
  const exports: Exports = { ...module, ...nested }
  const factory = [exports.workflowFactory, exports.default, exports.workflow].find(
    (value) => typeof value === 'function',
  )
  const built = Object.values(exports).find(isWorkflow)
  const workflow = factory ?? (built && (() => built))
  const workflows = exports.workflows ?? exports.readyWorkflows
  if (!workflow && !workflows) return undefined
  return workflowOptionsSchema.safeParse({ workflow, workflows }).data
}

/** Resolves when the program has nothing left to do, or has had its time. */
function gaveUp(): Promise<undefined> {
  return new Promise((resolve) => {
    process.once('beforeExit', () => resolve(undefined))
    setTimeout(() => resolve(undefined), startPatienceMs).unref()
  })
}
