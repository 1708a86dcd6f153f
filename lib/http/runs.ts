import { z } from 'zod'
import type { ChatService } from '../chat/chat-service.ts'
import type { Json } from '../core/json.ts'
import { chatRequestSchema } from '../protocol/chat-request.ts'
import { decisionSchema, stepInputSchema } from '../protocol/waiting.ts'
import { readJson } from './read-body.ts'
import { readConversation } from './read-conversation.ts'
import { Refusal } from './refusal.ts'
import { type Call, forAdmins, openToAll, type Routes } from './resource.ts'

/** An event is kept with its run until that ends, and loaded each time that it wakes. */
const maxEventBytes = 2 ** 20

const notHere = z.never({ error: 'A background run has a new chat, and one "message"' }).optional()

/** `POST /api/runs`. Fields that are not named here reach the workflow factory as they are. */
export const runRequestSchema = z.looseObject({
  workflow: z.string().optional(),
  message: chatRequestSchema.shape.message.unwrap(),
  id: notHere,
  messages: notHere,
  parentId: notHere,
  trigger: notHere,
})

/** Runs by their own id, and all that moves a run besides a message in its chat. */
export function runRoutes({ answers, chats, uploads, waiting }: ChatService): Routes {
  const { approvals, backgroundRuns, deliveries, scheduler } = waiting
  return {
    '/api/runs': {
      async POST(call) {
        const key = idempotencyKey(call.request)
        const body = await readConversation(call, runRequestSchema, uploads)
        const run = await backgroundRuns.startOnce(call.caller, body, { key, hold: call.hold })
        const headers = { Location: `${call.basePath}/api/runs/${run.id}` }
        return Response.json(run, { status: 202, headers })
      },
    },

    '/api/runs/:id': {
      GET: async (call) => Response.json(await chats.run(viewer(call), call.params.id ?? '')),
    },

    '/api/runs/:id/cancel': {
      async POST(call) {
        return Response.json({
          cancelled: await answers.cancelRun(viewer(call), call.params.id ?? ''),
        })
      },
    },

    '/api/runs/:id/retry': {
      async POST({ caller, hold, params: { id = '' } }) {
        await answers.retryRun(caller, id, hold)
        return Response.json({ id }, { status: 202 })
      },
    },

    '/api/events/:token': {
      POST: openToAll(async (call) => {
        const maxBytes = Math.min(maxEventBytes, call.limits.bodyBytes)
        const readPayload = (): Promise<Json> => readJson(call, z.custom<Json>(), maxBytes)
        await deliveries.take(call.params.token ?? '', readPayload, call.hold)
        return Response.json({ accepted: true }, { status: 202 })
      }),
    },

    '/api/approvals': {
      GET: async (call) => Response.json({ approvals: await approvals.list(viewer(call)) }),
    },

    '/api/approvals/:id': {
      async POST(call) {
        const decision = await readJson(call, decisionSchema)
        await approvals.decide(viewer(call), call.params.id ?? '', decision, call.hold)
        return Response.json({ approved: decision.approved })
      },
    },

    '/api/admin/schedules': {
      GET: forAdmins(async () => Response.json({ schedules: await scheduler.list() })),
    },
  }
}

export function rewindRoutes({ rewinds }: ChatService): Routes {
  const stepOf = ({ params: { id = '', step = '' } }: Call) => ({ runId: id, stepId: step })
  return {
    '/api/dev/runs/:id/steps/:step': {
      GET: async (call) => Response.json({ input: await rewinds.input(call.caller, stepOf(call)) }),

      async POST(call) {
        const { input } = await readJson(call, stepInputSchema)
        const id = await rewinds.runAgain(
          call.caller,
          stepOf(call),
          input as Json[] | undefined,
          call.hold,
        )
        return Response.json({ id }, { status: 202 })
      },
    },
  }
}

function viewer({ caller, isAdmin }: Call): Call['caller'] & { isAdmin: boolean } {
  return { ...caller, isAdmin }
}

function idempotencyKey({ headers }: Request): string | undefined {
  const key = headers.get('idempotency-key') ?? undefined
  if (key === undefined || (key.length > 0 && key.length <= 255)) return key
  throw new Refusal(400, 'invalid_request', 'An Idempotency-Key has 1 to 255 characters.')
}
