import { getStoredFilePath } from '../chat/authoring/stored-file.ts'
import type { ChatService } from '../chat/chat-service.ts'
import { feedbackRequestSchema } from '../protocol/people.ts'
import { sendFileOrText } from './file-text.ts'
import { baseUrlOf } from './base-url.ts'
import { readJson } from './read-body.ts'
import type { Routes } from './resource.ts'

/** Who the caller is, and what they can do with a chat besides talking. */
export function peopleRoutes({ feedback, shares }: ChatService, canSignOut: boolean): Routes {
  return {
    '/api/me': {
      // What else `auth` returned is for workflows, and may be nothing for a browser to see.
      GET({ caller: { user }, isAdmin }) {
        const { id = null, name, email, groups } = user ?? {}
        return Response.json({
          id,
          name: name ?? undefined,
          email: email ?? undefined,
          groups,
          admin: isAdmin,
          canSignOut,
        })
      },
    },

    '/api/chats/:id/messages/:messageId/feedback': {
      async PUT(call) {
        const { id = '', messageId = '' } = call.params
        const given = await readJson(call, feedbackRequestSchema)
        await feedback.rate(call.caller, id, messageId, given)
        return Response.json(given)
      },
    },

    '/api/chats/:id/share': {
      async POST(call) {
        const token = await shares.create(call.caller, call.params.id ?? '', call.hold)
        return Response.json({ url: `${baseUrlOf(call)}/share/${token}` })
      },
      async DELETE({ caller, params: { id = '' } }) {
        await shares.revoke(caller, id)
        return new Response(null, { status: 204 })
      },
    },

    '/api/shares/:token': {
      GET: async ({ caller, hold, params: { token = '' } }) =>
        Response.json(await shares.read(caller, token, hold)),
    },

    '/api/files/shared/:token/:id': {
      async GET({ request, caller, hold, params: { token = '', id = '' } }) {
        const name = await shares.fileName(caller, token, id, hold)
        return sendFileOrText(request, getStoredFilePath({ id }), name)
      },
    },
  }
}
