import { Cron } from 'croner'
import { z } from 'zod'
import { messageOf } from '../../core/error.ts'
import type { User } from '../caller.ts'

/** A run that starts by itself. */
export interface Schedule<Person = User> {
  name: string
  /** Five fields, such as `0 9 * * 1-5`, or six with the seconds first. */
  cron: string
  /** Such as `Europe/Berlin`. Default: UTC. */
  timezone?: string
  /** Default: the first. */
  workflow?: string
  message: string
  /** Whom it runs as, and in whose list its chats appear. Default: no one, so no access rule lets it in. */
  user?: Person
}

/** Starts the `origin` of a scheduled run, and the `owner` of one that has no user. */
export const schedulePrefix = 'schedule:'

const scheduleSchema = z
  .strictObject({
    name: z.string().regex(/^\P{Cc}{1,100}$/u, { error: 'Give 1 to 100 printable characters' }),
    cron: z.string().trim(),
    timezone: z.string().default('UTC'),
    workflow: z.string().optional(),
    message: z.string().trim().min(1),
    user: z.looseObject({ id: z.string().min(1) }).optional(),
  })
  .superRefine((schedule, context) => {
    const message = problemWith(schedule)
    if (message) context.addIssue({ code: 'custom', message })
  })

export const schedulesSchema = z
  .array(scheduleSchema)
  .refine((all) => new Set(all.map(({ name }) => name)).size === all.length, {
    error: 'Give each schedule a name of its own',
  })

export type CheckedSchedule = z.output<typeof scheduleSchema>

type Pattern = Pick<CheckedSchedule, 'cron' | 'timezone'>

/**
 * The first time after `time`, or Infinity. A time of day that a clock change skips comes when
 * the clocks have changed, and one that it repeats comes once.
 */
export function nextTime({ cron, timezone }: Pattern, time: number): number {
  return new Cron(cron, { timezone }).nextRun(new Date(time))?.getTime() ?? Infinity
}

function problemWith({ cron, timezone }: Pattern): string | undefined {
  try {
    new Intl.DateTimeFormat('en', { timeZone: timezone })
  } catch {
    return `"${timezone}" is no time zone. Give one such as Europe/Berlin`
  }
  try {
    if (nextTime({ cron, timezone }, Date.now()) === Infinity) return `"${cron}" never comes`
  } catch (error) {
    return `"${cron}" is no cron pattern: ${messageOf(error)}`
  }
}
