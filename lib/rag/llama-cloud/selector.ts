import { listIndexes } from './catalog.ts'
import { withLlamaCloud } from './client.ts'
import {
  defaultPipeline,
  type LlamaCloudConnection,
  type LlamaCloudPipeline,
} from './connection.ts'

export { llamaCloudSettings } from './output-folder.ts'

export interface LlamaCloudSelector {
  projects: {
    id: string
    name: string
    organization_id: string
    is_default: boolean
    pipelines: { id: string; name: string }[]
  }[]
  /** What is used until the person chooses. Its `pipeline` is empty when no index is set. */
  pipeline: LlamaCloudPipeline
}

/** Every project that the key can see, with its indexes, for the page's selector. */
export function llamaCloudSelector(
  connection: LlamaCloudConnection = {},
): Promise<LlamaCloudSelector> {
  return withLlamaCloud(connection, async (session) => {
    const query = { organization_id: session.organizationId }
    const projects: LlamaCloudSelector['projects'] = []
    for (const project of await session.client.projects.list(query, session.request)) {
      const { id, name, organization_id, is_default = false } = project
      const indexes = await listIndexes(session, id)
      const pipelines = indexes.map((index) => ({ id: index.id, name: index.name }))
      projects.push({ id, name, organization_id, is_default, pipelines })
    }
    return { projects, pipeline: defaultPipeline() }
  })
}
