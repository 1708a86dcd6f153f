import { resolve } from 'node:path'
import { Command } from 'commander'
import type { z } from 'zod'
import type { ChatBody } from '../chat/authoring/workflow-factory.ts'
import { FlowhostError } from '../core/error.ts'
import { inScope } from '../core/scope.ts'
import { createAppScope } from '../server/app-scope.ts'
import { hostedWorkflows } from '../server/catalog.ts'
import { workflowOptionsSchema } from '../server/settings.ts'
import { drawAllFlows, isWorkflow } from '../workflow/index.ts'
import { entryOption, findEntry, isFile } from './entry-file.ts'
import { type Exports, runEntry, withLogsOnStandardError } from './project.ts'

interface DrawOptions {
  entry?: string
  json?: boolean
}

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
    const path = file ?? findEntry('.', entry)
    const options = await runEntry(path, async (exports) => exportedWorkflows(exports))
    if (!options) {
      const message = `${path} starts no ChatServer, and exports no workflow, "workflowFactory" or "workflows".`
      throw new FlowhostError('no_workflow', message)
    }
    const workflows = hostedWorkflows(options, undefined)
    const choose = await workflows.chooser(file ? undefined : target, null)
    const name = choose()
    const body: ChatBody = {
      id: 'draw',
      workflow: name,
      messages: [{ id: 'draw', role: 'user', parts: [{ type: 'text', text: 'Hello' }] }],
    }
    const app = 'uiConfig' in options ? createAppScope(options) : undefined
    const context = { user: null, signal: new AbortController().signal }
    return inScope({ app }, () => workflows.build(name, body, context))
  })
  console.log(json ? JSON.stringify(workflow.graph(), null, 2) : drawAllFlows(workflow))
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
