import { FlowhostError } from '../core/error.ts'
import { isRecord } from '../core/json.ts'
import { isZodSchema } from '../llm/json-schema.ts'
import { type ArgumentSchema, argumentSchema } from './argument-schema.ts'
import { defineTool } from './tool.ts'
import type { Tool } from './types.ts'

/** What `tool()` of the AI SDK returns, in version 5 or later. */
export interface AiSdkTool {
  description?: string
  inputSchema: unknown
  needsApproval?: boolean | ((input: never, options: never) => unknown)
  execute?: (input: never, options: never) => unknown
}

/** What `jsonSchema()` and `zodSchema()` of the AI SDK return. */
interface AiSdkSchema {
  jsonSchema: object
  validate?(value: unknown): Promise<{ success: boolean; value?: unknown; error?: Error }>
}

type AiSdkFunction = (input: unknown, options: object) => unknown

/** An AI SDK tool has no name of its own, so it is given one here. */
export function fromAiSdkTool(name: string, source: AiSdkTool): Tool {
  const execute = source.execute as AiSdkFunction | undefined
  const rule = source.needsApproval as boolean | AiSdkFunction | undefined
  if (!execute) {
    throw new FlowhostError('invalid_tool', `The tool "${name}" needs an execute function.`)
  }
  return defineTool(
    {
      name,
      description: source.description ?? '',
      needsApproval:
        typeof rule === 'function'
          ? async (input) => Boolean(await rule(input, { toolCallId: '', messages: [] }))
          : rule,
      execute: async (input: unknown, { callId, signal }) =>
        lastValue(await execute(input, { toolCallId: callId, abortSignal: signal, messages: [] })),
    },
    schemaOf(name, source.inputSchema),
  )
}

function schemaOf(name: string, given: unknown): ArgumentSchema {
  const schema: unknown = typeof given === 'function' ? given() : given
  if (isZodSchema(schema)) return argumentSchema(schema)
  if (!isRecord(schema) || !isRecord(schema.jsonSchema) || 'then' in schema.jsonSchema) {
    const message = `The tool "${name}" needs zod or a synchronous jsonSchema() as its inputSchema.`
    throw new FlowhostError('invalid_tool', message)
  }
  const { jsonSchema, validate } = schema as unknown as AiSdkSchema
  const plain = argumentSchema(jsonSchema)
  if (!validate) return plain
  return {
    jsonSchema: plain.jsonSchema,
    async validate(args) {
      const { success, value, error } = await validate(args)
      return success ? { input: value } : { problem: error?.message ?? 'they do not fit' }
    },
  }
}

/** A generator yields progress, and then its result. */
async function lastValue(output: unknown): Promise<unknown> {
  if (!isRecord(output) || !(Symbol.asyncIterator in output)) return output
  let last: unknown
  for await (last of output as AsyncIterable<unknown>);
  return last
}
