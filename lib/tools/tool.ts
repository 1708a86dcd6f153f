import type { ZodType } from 'zod'
import { FlowhostError } from '../core/error.ts'
import { isRecord } from '../core/json.ts'
import { warnOfUnknownOptions } from '../core/unknown-options.ts'
import { type ArgumentSchema, argumentSchema } from './argument-schema.ts'
import { defaultExecutor } from './tool-executor.ts'
import type { ApprovalRule, Tool, ToolContext, ToolTarget } from './types.ts'

/** Arguments described by JSON Schema have no static type; annotate `execute` to give them one. */
export type JsonSchema = { type?: string; safeParse?: never } & Record<string, unknown>

export interface ToolOptions<Input> {
  /** Up to 64 letters, digits, `_` and `-`. */
  name: string
  /** The model chooses tools by this. */
  description: string
  /** A zod object or a JSON Schema. Default: no arguments. */
  parameters?: ZodType<Input> | JsonSchema
  /** Whether a person must agree first: always, or for certain arguments. */
  needsApproval?: ApprovalRule<NoInfer<Input>>
  /** In milliseconds. Default: the executor's. */
  timeout?: number
  /** Where a registry offers the tool. Default: everywhere. */
  targets?: readonly ToolTarget[]
}

export type ToolFunction<Input, Output> = (
  input: Input,
  context: ToolContext,
) => Output | Promise<Output>

export interface ToolDefinition<Input, Output> extends ToolOptions<Input> {
  execute: ToolFunction<Input, Output>
}

const optionNames = 'name description parameters execute needsApproval timeout targets'.split(' ')

/** What the AI SDK, LangChain, Mastra and MCP call the same things. */
const otherNames = {
  inputSchema: 'parameters',
  input_schema: 'parameters',
  schema: 'parameters',
  id: 'name',
  func: 'execute',
  handler: 'execute',
  requireApproval: 'needsApproval',
  requiresApproval: 'needsApproval',
}

/** Makes a function into a tool that a model can call. */
export function tool<Input = Record<string, unknown>, Output = unknown>(
  definition: ToolDefinition<Input, Output>,
): Tool<Input, Output>
export function tool<Input = Record<string, unknown>, Output = unknown>(
  execute: ToolFunction<Input, Output>,
  options: ToolOptions<Input>,
): Tool<Input, Output>
export function tool<Input, Output>(
  first: ToolDefinition<Input, Output> | ToolFunction<Input, Output>,
  options?: ToolOptions<Input>,
): Tool<Input, Output> {
  const definition = typeof first === 'function' ? { ...options!, execute: first } : first
  warnOfUnknownOptions(`the tool "${definition.name}"`, definition, optionNames, otherNames)
  return defineTool(definition, argumentSchema(definition.parameters))
}

export function defineTool<Input, Output>(
  definition: Omit<ToolDefinition<Input, Output>, 'parameters'>,
  schema: ArgumentSchema,
): Tool<Input, Output> {
  const { name, description = '', execute, needsApproval, timeout, targets } = definition
  const problem = problemWith(definition, schema)
  if (problem) throw new FlowhostError('invalid_tool', `The tool "${name}" ${problem}.`)
  const made: Tool<Input, Output> = {
    metadata: { name, description, parameters: schema.jsonSchema },
    needsApproval,
    timeout,
    targets,
    execute,
    validate: schema.validate as Tool<Input>['validate'],
    call: (args) => defaultExecutor.execute(made, args),
  }
  return made
}

function problemWith(
  { name, execute, timeout = 1 }: { name: unknown; execute: unknown; timeout?: number },
  { jsonSchema }: ArgumentSchema,
): string | undefined {
  if (typeof name !== 'string' || !/^[\w-]{1,64}$/.test(name)) {
    return 'needs a name of 1 to 64 letters, digits, _ and -, as models accept no other'
  }
  if (typeof execute !== 'function') return 'needs an execute function'
  if (!(timeout > 0)) return 'needs a timeout above 0 milliseconds'
  const isBareShape = Object.values(jsonSchema).some((value) => isRecord(value) && 'parse' in value)
  if (jsonSchema.type !== 'object' || isBareShape) {
    return 'needs an object as its parameters, such as z.object({ query: z.string() })'
  }
  return undefined
}
