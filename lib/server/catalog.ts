import type { z } from 'zod'
import type { WorkflowCatalog, WorkflowEntry } from '../chat/workflow-factory.ts'
import { Workflows } from '../chat/workflows.ts'
import type { DevWorkflows } from '../compiler/dev-workflows.ts'
import { workflowOptionsSchema } from './options.ts'

type WorkflowOptions = z.output<typeof workflowOptionsSchema>

export function hostedWorkflows(
  options: WorkflowOptions,
  dev: DevWorkflows | undefined,
): Workflows {
  const catalog = new Map<string, WorkflowEntry>(Object.entries(options.workflows ?? {}))
  const { workflow: factory } = options
  const configured: WorkflowCatalog = factory
    ? new Map([['default', { factory }], ...catalog])
    : catalog
  return new Workflows(async () => {
    const reloaded = await dev?.current()
    return reloaded ? withReloaded(configured, reloaded) : configured
  })
}

/** A reloaded lone factory replaces the default workflow, and named ones their namesakes. */
function withReloaded(configured: WorkflowCatalog, reloaded: unknown): WorkflowCatalog {
  const { workflow: factory, workflows = {} } = workflowOptionsSchema.parse(reloaded)
  const catalog = new Map([...configured, ...Object.entries(workflows)])
  const [first] = configured
  if (factory && first) catalog.set(first[0], { ...first[1], factory })
  return catalog
}
