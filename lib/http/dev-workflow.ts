import { z } from 'zod'
import type { DevWorkflows } from '../compiler/dev-workflows.ts'
import { describeProblems } from '../compiler/problems.ts'
import { isFlowhostError } from '../core/error.ts'
import { readJson } from './read-body.ts'
import { Refusal } from './refusal.ts'
import type { Routes } from './resource.ts'

export const workflowChangeSchema = z.object({
  content: z.string(),
  /** The `last_modified` that the edit began from. A newer file is then not overwritten. */
  expected_last_modified: z.number().optional(),
})

const statusByCode: Record<string, number> = { workflow_file_not_found: 404, file_changed: 409 }
const headers = { 'Cache-Control': 'no-store' }

/** Whoever reaches these routes can run code on the server: mount them for loopback only. */
export function devWorkflowRoutes(workflows: DevWorkflows): Routes {
  return {
    '/api/dev/files/workflow': {
      GET: async () => Response.json(await workflows.read().catch(refuse), { headers }),

      async PUT(call) {
        const { content, expected_last_modified } = await readJson(call, workflowChangeSchema)
        const outcome = await workflows.save(content, expected_last_modified).catch(refuse)
        if ('saved' in outcome) return Response.json(outcome.saved, { headers })

        const { problems } = outcome
        const message = describeProblems(problems)
        return Response.json(
          { error: { code: 'invalid_workflow', message, problems } },
          { status: 400 },
        )
      },
    },
  }
}

function refuse(error: unknown): never {
  if (!isFlowhostError(error)) throw error
  throw new Refusal(statusByCode[error.code] ?? 500, error.code, error.message)
}
