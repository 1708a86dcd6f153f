import { FlowhostError } from '../../core/error.ts'
import type { Session } from './client.ts'
import type { LlamaCloudPipeline } from './connection.ts'

export interface RemoteIndex {
  id: string
  name: string
  project_id: string
  source_directory_id: string
  output_directory_id: string
}

export async function listIndexes(session: Session, projectId: string): Promise<RemoteIndex[]> {
  const pages = session.client.beta.indexes.list({ project_id: projectId }, session.request)
  const indexes: RemoteIndex[] = []
  for await (const index of pages) indexes.push(index)
  return indexes
}

export async function findIndex(
  session: Session,
  { project: projectName, pipeline: name }: LlamaCloudPipeline,
): Promise<RemoteIndex> {
  const projects = await session.client.projects.list(
    { project_name: projectName, organization_id: session.organizationId },
    session.request,
  )
  const [project, ...others] = projects.filter((candidate) => candidate.name === projectName)
  if (!project) {
    throw new FlowhostError(
      'llama_cloud_not_found',
      `LlamaCloud has no project named "${projectName}". Check LLAMA_CLOUD_PROJECT_NAME.`,
    )
  }
  if (others.length > 0) {
    throw new FlowhostError(
      'llama_cloud_ambiguous',
      `Several LlamaCloud organizations have a project named "${projectName}". Set LLAMA_CLOUD_ORGANIZATION_ID.`,
    )
  }
  const index = (await listIndexes(session, project.id)).find((found) => found.name === name)
  if (index) return index
  throw new FlowhostError(
    'llama_cloud_not_found',
    `The LlamaCloud project "${projectName}" has no index named "${name}". Choose another, or check LLAMA_CLOUD_INDEX_NAME.`,
  )
}
