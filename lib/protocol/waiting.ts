import { z } from 'zod'

/**
 * Something that a run waits for, other than its own user. `deadline` is the time limit of a
 * question, and `stranded` says that the code as it is now cannot continue the run.
 */
export const chatWaitSchema = z.object({
  runId: z.string(),
  kind: z.enum(['timer', 'event', 'approval', 'deadline', 'stranded']),
  /** The name of the event or the tool, or the label that the workflow gave. */
  label: z.string(),
  /** When a timer fires, or any other wait gives up. */
  dueAt: z.number().optional(),
})

export const personSchema = z.object({
  id: z.string(),
  name: z.string().optional(),
  email: z.string().optional(),
})

/** A call that someone else's run wants to make. It holds nothing else of their chat. */
export const approvalSchema = z.object({
  id: z.string(),
  toolName: z.string(),
  args: z.unknown(),
  /** Null for a run that no signed-in user started. */
  requester: personSchema.nullable(),
  workflow: z.string(),
  requestedAt: z.number(),
  /** When it counts as denied. */
  dueAt: z.number().optional(),
})

/** `GET /api/approvals`, oldest first. */
export const approvalListSchema = z.object({ approvals: z.array(approvalSchema) })

/** `POST /api/approvals/:id` */
export const decisionSchema = z.strictObject({
  approved: z.boolean(),
  editedArgs: z.unknown().optional(),
  reason: z.string().max(5000).optional(),
})

/** `GET /api/admin/schedules` */
export const scheduleListSchema = z.object({
  schedules: z.array(
    z.object({
      name: z.string(),
      cron: z.string(),
      timezone: z.string(),
      workflow: z.string(),
      nextAt: z.number().nullable(),
      lastRun: z.object({ id: z.string(), status: z.string(), createdAt: z.number() }).nullable(),
    }),
  ),
})

/** The data of each event that a step gets. Dev mode reads it, and runs the step again with it. */
export const stepInputSchema = z.object({ input: z.array(z.unknown()).optional() })

export type ChatWait = z.infer<typeof chatWaitSchema>
export type Person = z.infer<typeof personSchema>
export type Approval = z.infer<typeof approvalSchema>
export type Decision = z.infer<typeof decisionSchema>
export type ListedSchedule = z.infer<typeof scheduleListSchema>['schedules'][number]
export type StepInput = z.infer<typeof stepInputSchema>
