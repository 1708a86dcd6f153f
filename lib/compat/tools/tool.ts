import type { JsonObject } from '../../core/json.ts'
import * as tools from '../../tools/index.ts'

/** A schema of zod 3 or zod 4. */
export interface AnyZodSchema<Output = unknown> {
  readonly _output: Output
  safeParse(value: unknown): unknown
}

/** Any tool that can be called. */
export interface BaseToolWithCall<Input = JsonObject> {
  metadata: tools.CallableTool['metadata']
  call(input: Input): unknown
}

export interface ToolOptions<Input> extends Omit<tools.ToolOptions<Input>, 'parameters'> {
  /** A zod object or a JSON Schema. Default: no arguments. */
  parameters?: AnyZodSchema<Input> | tools.JsonSchema
}

export interface ToolDefinition<Input, Output> extends ToolOptions<Input> {
  execute: tools.ToolFunction<Input, Output>
}

/** Makes a function into a tool. It is the root's `tool`, typed to take a schema of zod 3 too. */
export const tool = tools.tool as {
  <Input = Record<string, unknown>, Output = unknown>(
    definition: ToolDefinition<Input, Output>,
  ): tools.Tool<Input, Output>
  <Input = Record<string, unknown>, Output = unknown>(
    execute: tools.ToolFunction<Input, Output>,
    options: ToolOptions<Input>,
  ): tools.Tool<Input, Output>
}

export type FunctionTool<Input = unknown, Output = unknown> = tools.Tool<Input, Output>
export const FunctionTool = { from: tool }
