import { z } from 'zod'
import type { Chats } from '../chat/conversations/chats.ts'
import type { Limits } from '../chat/limits.ts'
import { describeIssues } from '../core/zod-issues.ts'
import { artifactEditRequestSchema, chatChangeSchema } from '../protocol/api.ts'
import { readJson } from './read-body.ts'
import { Refusal } from './refusal.ts'
import type { Routes } from './resource.ts'

export const chatListQuerySchema = z.object({
  q: z.string().trim().max(200).optional(),
  cursor: z.string().optional(),
  limit: z.coerce.number().int().min(1).max(200).default(50),
})

export function chatsRoutes(chats: Chats, limits: Limits): Routes {
  return {
    '/api/chats': {
      async GET({ caller, url }) {
        const query = chatListQuerySchema.safeParse(Object.fromEntries(url.searchParams))
        if (!query.success) throw new Refusal(400, 'invalid_request', describeIssues(query.error))
        const { q: text, cursor, limit } = query.data
        return Response.json(await chats.list(caller, { text, cursor, limit }))
      },
    },

    '/api/chats/:id': {
      GET: async ({ caller, params: { id = '' } }) => Response.json(await chats.get(caller, id)),

      async PATCH({ caller, request, params: { id = '' } }) {
        const change = await readJson(request, chatChangeSchema, limits)
        return Response.json(await chats.change(caller, id, change))
      },

      async DELETE({ caller, params: { id = '' } }) {
        await chats.delete(caller, id)
        return new Response(null, { status: 204 })
      },
    },

    '/api/chats/:id/artifacts': {
      async POST({ caller, request, params: { id = '' } }) {
        const { artifact } = await readJson(request, artifactEditRequestSchema, limits)
        return Response.json(await chats.addArtifactEdit(caller, id, artifact))
      },
    },

    '/api/runs/:id': {
      GET: async ({ caller, params: { id = '' } }) => Response.json(await chats.run(caller, id)),
    },
  }
}
