import { z } from 'zod'
import type { DevWorkflows } from '../compiler/dev-workflows.ts'
import { describeProblems } from '../compiler/problems.ts'
import { readJson } from './read-body.ts'
import type { Routes } from './resource.ts'

export const workflowChangeSchema = z.object({
  content: z.string(),
  /** The `last_modified` that the edit began from. A newer file is then not overwritten. */
  expected_last_modified: z.number().optional(),
})

/** Whoever reaches these routes can run code on the server: mount them for loopback only. */
export function devWorkflowRoutes(workflows: DevWorkflows): Routes {
  return {
    '/api/dev/files/workflow': {
      GET: async () => Response.json(await workflows.read()),

      async PUT(call) {
        const { content, expected_last_modified } = await readJson(call, workflowChangeSchema)
        const outcome = await workflows.save(content, expected_last_modified)
        if ('saved' in outcome) return Response.json(outcome.saved)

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
