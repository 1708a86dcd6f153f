import type { CodeProblem, WorkflowFile } from '../../../lib/protocol/components.ts'
import { requestJson, toRequestError, unreachable, withBasePath } from '../api.ts'

const route = '/api/dev/files/workflow'

export function readWorkflowFile(): Promise<WorkflowFile> {
  return requestJson<WorkflowFile>(route)
}

/** Code that the server refuses gives its problems. Any other failure throws a `RequestError`. */
export async function saveWorkflowFile(
  content: string,
  lastModified?: number,
): Promise<WorkflowFile | CodeProblem[]> {
  const response = await fetch(withBasePath(route), {
    method: 'PUT',
    headers: { 'Content-Type': 'application/json' },
    body: JSON.stringify({ content, expected_last_modified: lastModified }),
  }).catch(() => Promise.reject(unreachable()))
  if (response.ok) return response.json()

  const body = await response.text()
  const error = toRequestError(response.status, body)
  if (error.code === 'invalid_workflow') return JSON.parse(body).error.problems
  throw error
}
