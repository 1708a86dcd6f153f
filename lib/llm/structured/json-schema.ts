import { createRequire } from 'node:module'
import { join } from 'node:path'
import { toJSONSchema, type ZodType } from 'zod'
import type { JsonObject } from '../../core/json.ts'
import { packageRoot } from '../../core/package-root.ts'

const converted = new WeakMap<ZodType, JsonObject>()

/** True for schemas of zod 3 and 4, from any copy of the package. */
export function isZodSchema(value: unknown): value is ZodType {
  return typeof value === 'object' && value !== null && 'safeParseAsync' in value
}

/** The JSON Schema of what a model must write to satisfy `schema`. */
export function jsonSchemaOf(schema: ZodType): JsonObject {
  let result = converted.get(schema)
  if (!result) {
    const { $schema, ...rest } = convert(schema) as JsonObject
    result = rest
    converted.set(schema, result)
  }
  return result
}

function convert(schema: ZodType): unknown {
  if (schema._zod) return toJSONSchema(schema, { io: 'input', unrepresentable: 'any' })
  // Projects that come from LlamaIndex.TS often bring zod 3, which cannot describe itself.
  const load = createRequire(join(/* turbopackIgnore: true */ packageRoot, 'package.json'))
  return load('zod-to-json-schema').zodToJsonSchema(schema, { $refStrategy: 'none' })
}
