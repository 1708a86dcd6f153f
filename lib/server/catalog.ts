import type { z } from 'zod'
import type { Access } from '../chat/access.ts'
import { Workflows } from '../chat/answering/workflows.ts'
import type { WorkflowCatalog, WorkflowEntry } from '../chat/authoring/workflow-factory.ts'
import type { DevWorkflows } from '../compiler/dev-workflows.ts'
import { type ServerSettings, workflowOptionsSchema } from './settings.ts'

type WorkflowOptions = z.output<typeof workflowOptionsSchema> & Pick<ServerSettings, 'adaptBody'>

export function hostedWorkflows(
  options: WorkflowOptions,
  dev: DevWorkflows | undefined,
  access?: Access,
): Workflows {
  // Read each time, since an ejected project under `next dev` replaces its options on an edit.
  const all = async (): Promise<WorkflowCatalog> => {
    const reloaded = await dev?.current()
    return reloaded ? withReloaded(toCatalog(options), reloaded) : toCatalog(options)
  }
  return new Workflows(all, access, options.adaptBody)
}

function toCatalog({ workflow: factory, workflows = {} }: WorkflowOptions): WorkflowCatalog {
  const lone: [string, WorkflowEntry][] = factory ? [['default', { factory }]] : []
  return new Map([...lone, ...Object.entries(workflows)])
}

/** A reloaded lone factory replaces the default workflow, and named ones their namesakes. */
function withReloaded(configured: WorkflowCatalog, reloaded: unknown): WorkflowCatalog {
  const { workflow: factory, workflows = {} } = workflowOptionsSchema.parse(reloaded)
  const catalog = new Map([...configured, ...Object.entries(workflows)])
  const [first] = configured
  if (factory && first) catalog.set(first[0], { ...first[1], factory })
  return catalog
}
