import type { JsonObject } from '../../core/json.ts'
import { isZodSchema, jsonSchemaOf } from './json-schema.ts'
import type { ChatParams } from '../types.ts'

/** The `response_format` of Chat Completions. */
export interface ResponseFormat {
  type: string
  json_schema?: { name?: string; schema?: JsonObject; strict?: boolean }
}

/** One shape for the three that `responseFormat` may have. */
export function toResponseFormat(
  format: NonNullable<ChatParams['responseFormat']>,
): ResponseFormat {
  const schema = isZodSchema(format) ? jsonSchemaOf(format) : format
  const type = String(schema.type)
  if (['json_object', 'json_schema', 'text'].includes(type)) return { ...schema, type }
  return { type: 'json_schema', json_schema: { name: 'response', schema } }
}
