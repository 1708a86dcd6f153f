import type { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { z } from 'zod'
import { messageOf } from '../../core/error.ts'
import type { JsonObject } from '../../core/json.ts'
import { describeIssues } from '../../core/zod-issues.ts'
import { validatorFor } from '../argument-schema.ts'

const objectSchema = z
  .looseObject({ type: z.literal('object').optional() })
  .transform((schema) => schema as JsonObject)

const toolSchema = z.object({
  name: z.string().min(1),
  description: z.string().nullish(),
  inputSchema: objectSchema,
  outputSchema: objectSchema.nullish(),
  execution: z
    .object({ taskSupport: z.unknown().optional() })
    .refine(({ taskSupport }) => taskSupport !== 'required', 'It runs only as a task')
    .nullish(),
})

const pageSchema = z.object({
  tools: z.array(z.looseObject({ name: z.string().catch('') })),
  nextCursor: z.string().nullish(),
})

export type ListedTool = z.infer<typeof pageSchema>['tools'][number]
export type UsableTool = z.infer<typeof toolSchema>

/** The SDK's own `listTools` refuses the whole list for a fault in one tool. */
export async function listTools(client: Client): Promise<ListedTool[]> {
  const tools: ListedTool[] = []
  const seen = new Set<string | undefined>()
  for (let cursor: string | undefined; !seen.has(cursor);) {
    seen.add(cursor)
    const page = await client.request({ method: 'tools/list', params: { cursor } }, pageSchema)
    tools.push(...page.tools)
    cursor = page.nextCursor || undefined
  }
  return tools
}

/** The tool, or why it cannot be used. */
export async function checkTool(listed: ListedTool): Promise<UsableTool | { problem: string }> {
  const { data, error } = toolSchema.safeParse(listed)
  if (!data) return { problem: describeIssues(error) }
  for (const field of ['inputSchema', 'outputSchema'] as const) {
    try {
      if (data[field]) await validatorFor(data[field])
    } catch (cause) {
      return { problem: `${field}: ${messageOf(cause)}` }
    }
  }
  return data
}
