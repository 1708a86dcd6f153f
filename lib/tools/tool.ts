import { isAsyncFunction, isGeneratorFunction } from 'node:util/types'
import type { ZodType } from 'zod'
import type { Approvers } from '../core/approvers.ts'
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
  /** Who must agree, in place of the user who asked. It makes `needsApproval` default to true. */
  approvers?: Approvers
  /** In milliseconds. A call that nobody has decided on by then is denied. Default: no limit. */
  approvalTimeout?: number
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

const optionNames = [
  'name',
  'description',
  'parameters',
  'execute',
  'needsApproval',
  'approvers',
  'approvalTimeout',
  'timeout',
  'targets',
]

/** What the AI SDK, LangChain, Mastra and MCP call the same things. */
const otherNames = {
  inputSchema: 'parameters',
  input_schema: 'parameters',
  schema: 'parameters',
  id: 'name',
  func: 'execute',
  handler: 'execute',
  approver: 'approvers',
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
  const {
    name,
    description = '',
    execute,
    approvers,
    approvalTimeout,
    timeout,
    targets,
  } = definition
  const problem = problemWith(definition, schema)
  if (problem) throw new FlowhostError('invalid_tool', `The tool "${name}" ${problem}.`)
  const made: Tool<Input, Output> = {
    metadata: { name, description, parameters: schema.jsonSchema },
    needsApproval: definition.needsApproval ?? (approvers && true),
    approvers,
    approvalTimeout,
    timeout,
    targets,
    execute:
      isGeneratorFunction(execute) && isAsyncFunction(execute)
        ? (input, context) => lastValue(execute(input, context)) as Promise<Output>
        : execute,
    validate: schema.validate as Tool<Input>['validate'],
    call: (args) => defaultExecutor.execute(made, args),
  }
  return made
}

/** A generator yields progress, and then its result. */
export async function lastValue(output: unknown): Promise<unknown> {
  if (!isRecord(output) || !(Symbol.asyncIterator in output)) return output
  let last: unknown
  for await (last of output as AsyncIterable<unknown>);
  return last
}

function problemWith<Input, Output>(
  {
    name,
    execute,
    approvers,
    timeout = 1,
    approvalTimeout = 1,
  }: Omit<ToolDefinition<Input, Output>, 'parameters'>,
  { jsonSchema }: ArgumentSchema,
): string | undefined {
  if (typeof name !== 'string' || !/^[\w-]{1,64}$/.test(name)) {
    return 'needs a name of 1 to 64 letters, digits, _ and -, as models accept no other'
  }
  if (typeof execute !== 'function') return 'needs an execute function'
  if (!(timeout > 0 && approvalTimeout > 0)) return 'needs a timeout above 0 milliseconds'
  const isGroups = Array.isArray(approvers) && approvers.length > 0
  if (approvers !== undefined && !isGroups && typeof approvers !== 'function') {
    return 'needs a list of one or more groups, or a function, as its approvers'
  }
  const isBareShape = Object.values(jsonSchema).some((value) => isRecord(value) && 'parse' in value)
  if (jsonSchema.type !== 'object' || isBareShape) {
    return 'needs an object as its parameters, such as z.object({ query: z.string() })'
  }
  return undefined
}
