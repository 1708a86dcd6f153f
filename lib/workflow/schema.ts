import { z } from 'zod'
import { FlowhostError } from '../core/error.ts'
import type { JsonObject } from '../core/json.ts'
import { describeIssues } from '../core/zod-issues.ts'

/** What the engine needs of a zod schema. */
export interface Schema<T> {
  safeParse(
    value: unknown,
  ):
    | { success: true; data: T }
    | { success: false; error: { issues: readonly { path: PropertyKey[]; message: string }[] } }
}

/** Parses `value`, or throws an error that starts with `subject` and lists what is wrong. */
export function parseWith<T>(schema: Schema<T>, value: unknown, code: string, subject: string): T {
  const parsed = schema.safeParse(value)
  if (parsed.success) return parsed.data
  throw new FlowhostError(code, `${subject} is not valid: ${describeIssues(parsed.error)}`)
}

/** Describes the JSON that a schema takes. Undefined for one that is not from zod 4. */
export function toJsonSchema(schema: Schema<unknown> | undefined): JsonObject | undefined {
  if (!(schema instanceof z.core.$ZodType)) return undefined
  try {
    const described = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' })
    return JSON.parse(JSON.stringify(described))
  } catch {
    // Such as a default that JSON cannot hold. The schema still checks what arrives.
    return undefined
  }
}
