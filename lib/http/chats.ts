import { z } from 'zod'
import type { Chats } from '../chat/conversations/chats.ts'
import { chatChangeSchema } from '../protocol/api.ts'
import { readJson, readQuery } from './read-body.ts'
import type { Routes } from './resource.ts'

export const chatListQuerySchema = z.object({
  q: z.string().trim().max(200).optional(),
  cursor: z.string().optional(),
  limit: z.coerce.number().int().min(1).max(200).default(50),
})

export function chatsRoutes(chats: Chats): Routes {
  return {
    '/api/chats': {
      async GET(call) {
        const { q: text, cursor, limit } = readQuery(call, chatListQuerySchema)
        return Response.json(await chats.list(call.caller, { text, cursor, limit }))
      },
    },

    '/api/chats/:id': {
      async GET({ request, caller, hold, params: { id = '' } }) {
        // A proxy that compresses marks the tag as weak.
        const known = request.headers.get('if-none-match')?.replace(/^W\//, '')
        if (known && known === `"${await chats.revision(caller, id)}"`) {
          return new Response(null, { status: 304, headers: { ETag: known } })
        }
        const chat = await chats.get(caller, id, hold)
        return Response.json(chat, { headers: { ETag: `"${chat.revision}"` } })
      },

      async PATCH(call) {
        const {
          caller,
          hold,
          params: { id = '' },
        } = call
        const change = await readJson(call, chatChangeSchema)
        return Response.json(await chats.change(caller, id, change, hold))
      },

      async DELETE({ caller, params: { id = '' } }) {
        await chats.delete(caller, id)
        return new Response(null, { status: 204 })
      },
    },
  }
}
