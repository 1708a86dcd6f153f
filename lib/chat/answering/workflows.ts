import { FlowhostError } from '../../core/error.ts'
import { isWorkflow, type Workflow } from '../../workflow/index.ts'
import { Access } from '../access.ts'
import type { ChatBody, FactoryContext, WorkflowCatalog } from '../authoring/workflow-factory.ts'
import type { User } from '../caller.ts'

/** The workflows that a server hosts. In dev mode they change while it runs. */
export class Workflows {
  readonly #all: () => Promise<WorkflowCatalog>
  readonly #access: Access
  readonly #adaptBody: (body: ChatBody) => ChatBody

  constructor(
    all: () => Promise<WorkflowCatalog>,
    access = new Access(),
    adaptBody = (body: ChatBody) => body,
  ) {
    this.#all = all
    this.#access = access
    this.#adaptBody = adaptBody
  }

  /** Those that `user` may use. To them, the others do not exist. */
  async catalog(user: User | null): Promise<WorkflowCatalog> {
    return new Map([...(await this.#all())].filter(([name]) => this.#access.mayUse(user, name)))
  }

  /** Returns what picks a turn's workflow, given the one that its chat used last. */
  async chooser(
    requested: string | undefined,
    user: User | null,
  ): Promise<(lastUsed?: string) => string> {
    const catalog = await this.catalog(user)
    if (catalog.size === 0)
      throw new FlowhostError('unknown_workflow', 'There is no workflow here that you may use.')
    if (requested !== undefined && !catalog.has(requested)) throw unknown(requested, catalog)
    const [first = ''] = catalog.keys()
    return (lastUsed) => requested ?? (lastUsed && catalog.has(lastUsed) ? lastUsed : first)
  }

  async build(name: string, body: ChatBody, context: FactoryContext): Promise<Workflow> {
    const catalog = await this.catalog(context.user)
    const entry = catalog.get(name)
    if (!entry) {
      throw new FlowhostError(
        'workflow_changed',
        `The workflow ${JSON.stringify(name)} is no longer here. Send a new message to go on.`,
      )
    }
    const workflow: unknown = await entry.factory(this.#adaptBody(body), context)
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
