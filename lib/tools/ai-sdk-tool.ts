import { FlowhostError, messageOf } from '../core/error.ts'
import { isRecord } from '../core/json.ts'
import { warnOfUnknownOptions } from '../core/unknown-options.ts'
import type { Issue } from '../core/zod-issues.ts'
import { isZodSchema } from '../llm/structured/json-schema.ts'
import { type ArgumentSchema, argumentSchema, problemOf } from './argument-schema.ts'
import { defineTool, lastValue } from './tool.ts'
import type { Tool } from './types.ts'

/** What `tool()` of the AI SDK returns, in version 5 or later. */
export interface AiSdkTool {
  description?: string | ((options: never) => string)
  inputSchema: unknown
  needsApproval?: boolean | ((input: never, options: never) => unknown)
  execute?: (input: never, options: never) => unknown
}

export interface AiSdkToolOptions {
  /** What the tool's functions get as `context`, which `ai` 7 takes from `toolsContext`. */
  context?: unknown
}

/** What `jsonSchema()` and `zodSchema()` of the AI SDK return. */
interface AiSdkSchema {
  jsonSchema: object
  validate?(value: unknown): Promise<{ success: boolean; value?: unknown; error?: Error }>
}

/** What Valibot, ArkType and others keep under `~standard`. */
interface StandardSchema {
  jsonSchema?: { input(options: { target: string }): object }
  validate(value: unknown): Promise<{ value?: unknown; issues?: readonly Issue[] }>
}

type AiSdkFunction = (input: unknown, options: object) => unknown

const usedOptions = ['description', 'inputSchema', 'needsApproval', 'execute']

/** An AI SDK tool has no name of its own, so it is given one here. */
export function fromAiSdkTool(
  name: string,
  source: AiSdkTool,
  options: AiSdkToolOptions = {},
): Tool {
  const { context } = options
  const execute = source.execute as AiSdkFunction | undefined
  const rule = source.needsApproval as boolean | AiSdkFunction | undefined
  if (!execute) throw invalid(name, 'needs an execute function.')
  warnOfUnknownOptions('fromAiSdkTool()', options, ['context'])
  // Its other options only describe it. The functions among them are never called.
  const functions = Object.entries(source).filter(([, value]) => typeof value === 'function')
  warnOfUnknownOptions(`the tool "${name}"`, Object.fromEntries(functions), usedOptions)

  const call = { toolCallId: '', messages: [], context }
  return defineTool(
    {
      name,
      description: descriptionOf(name, source, context),
      needsApproval:
        typeof rule === 'function' ? async (input) => Boolean(await rule(input, call)) : rule,
      execute: async (input: unknown, { callId, signal }) =>
        lastValue(await execute(input, { ...call, toolCallId: callId, abortSignal: signal })),
    },
    schemaOf(name, source.inputSchema),
  )
}

function descriptionOf(name: string, { description = '' }: AiSdkTool, context: unknown): string {
  try {
    return typeof description === 'function' ? description({ context } as never) : description
  } catch (cause) {
    const advice = 'If it needs a context, use fromAiSdkTool(name, tool, { context }).'
    throw invalid(name, `could not describe itself: ${messageOf(cause)}. ${advice}`, { cause })
  }
}

function schemaOf(name: string, given: unknown): ArgumentSchema {
  const isLazy = typeof given === 'function' && !('~standard' in given)
  const schema: unknown = isLazy ? given() : given
  if (isZodSchema(schema)) return argumentSchema(schema)
  const standard: StandardSchema | undefined = Object(schema)['~standard']
  if (standard?.jsonSchema) {
    return {
      jsonSchema: argumentSchema(standard.jsonSchema.input({ target: 'draft-07' })).jsonSchema,
      async validate(args) {
        const { value, issues } = await standard.validate(args)
        return issues ? problemOf(issues) : { input: value }
      },
    }
  }
  if (!isRecord(schema) || !isRecord(schema.jsonSchema) || 'then' in schema.jsonSchema) {
    throw invalid(name, 'needs zod or a synchronous jsonSchema() as its inputSchema.')
  }
  const { jsonSchema, validate } = schema as unknown as AiSdkSchema
  const plain = argumentSchema(jsonSchema)
  if (!validate) return plain
  return {
    jsonSchema: plain.jsonSchema,
    async validate(args) {
      const { success, value, error } = await validate(args)
      if (success) return { input: value }
      if (isRecord(error) && Array.isArray(error.issues)) return problemOf(error.issues)
      return { problem: error?.message ?? 'they do not fit' }
    },
  }
}

function invalid(name: string, problem: string, options?: ErrorOptions): FlowhostError {
  return new FlowhostError('invalid_tool', `The tool "${name}" ${problem}`, options)
}
