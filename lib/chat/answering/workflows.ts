import { FlowhostError } from '../../core/error.ts'
import { isWorkflow, type Workflow } from '../../workflow/index.ts'
import type { ChatBody, FactoryContext, WorkflowCatalog } from '../authoring/workflow-factory.ts'

/** The workflows that a server hosts. In dev mode they change while it runs. */
export class Workflows {
  readonly catalog: () => Promise<WorkflowCatalog>

  constructor(catalog: () => Promise<WorkflowCatalog>) {
    this.catalog = catalog
  }

  /** Returns what picks a turn's workflow, given the one that its chat used last. */
  async chooser(requested: string | undefined): Promise<(lastUsed?: string) => string> {
    const catalog = await this.catalog()
    if (requested !== undefined && !catalog.has(requested)) throw unknown(requested, catalog)
    const [first = ''] = catalog.keys()
    return (lastUsed) => requested ?? (lastUsed && catalog.has(lastUsed) ? lastUsed : first)
  }

  async build(name: string, body: ChatBody, context: FactoryContext): Promise<Workflow> {
    const catalog = await this.catalog()
    const entry = catalog.get(name)
    if (!entry) {
      throw new FlowhostError(
        'workflow_changed',
        `The workflow ${JSON.stringify(name)} is no longer here. Send a new message to go on.`,
      )
    }
    const workflow: unknown = await entry.factory(body, context)
    if (isWorkflow(workflow)) return workflow
    throw new FlowhostError(
      'invalid_workflow',
      `The factory of ${JSON.stringify(name)} must return a workflow, such as agent() or createWorkflow().`,
    )
  }
}

function unknown(name: string, catalog: WorkflowCatalog): FlowhostError {
  const names = [...catalog.keys()].join(', ')
  return new FlowhostError(
    'unknown_workflow',
    `There is no workflow named ${JSON.stringify(name.slice(0, 100))}. Choose one of: ${names}.`,
  )
}
