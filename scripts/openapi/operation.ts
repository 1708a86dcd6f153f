import { z } from 'zod'
import type { Method } from '../../lib/http/resource.ts'
import type { requestSchemas, responseSchemas } from './schemas.ts'

export interface Outcome {
  description: string
  json?: keyof typeof responseSchemas
  /** The media type of a body that is not JSON. */
  type?: string
}

export interface Operation {
  id: string
  summary: string
  query?: z.ZodObject
  headers?: string[]
  body?: keyof typeof requestSchemas
  /** Whether its body is the bytes of a file. */
  bytes?: boolean
  /** Whether it also takes a multipart form with a `file`. */
  form?: boolean
  /** Whether it needs neither the API key nor `auth`. */
  open?: boolean
  /** By status. Any other is a refusal. */
  outcomes: Record<number, Outcome>
}

export type Resources = Record<string, Partial<Record<Method, Operation>>>

export const unchanged = { description: 'It still has that ETag' }

export function operation(
  id: string,
  summary: string,
  json: Outcome['json'],
  more?: Partial<Operation>,
): Operation {
  return { id, summary, outcomes: { 200: { description: 'Done', json } }, ...more }
}

export function file(id: string, folder: string): Operation {
  const outcomes = {
    200: { description: 'The file, or with `as=text`, its text as JSON', type: '*/*' },
    206: { description: 'The range', type: '*/*' },
    304: unchanged,
  }
  const query = z.object({ as: z.literal('text').optional() })
  const headers = ['Range', 'If-Range', 'If-None-Match']
  return { id, summary: `Download a file from ${folder}`, query, headers, outcomes }
}
