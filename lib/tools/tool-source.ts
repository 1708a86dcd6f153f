import type { ZodType } from 'zod'
import { FlowhostError } from '../core/error.ts'
import { isRecord } from '../core/json.ts'
import { type AiSdkTool, fromAiSdkTool } from './ai-sdk-tool.ts'
import { argumentSchema } from './argument-schema.ts'
import { defineTool } from './tool.ts'
import type { Tool } from './types.ts'

/** A tool in LlamaIndex's shape. */
export interface CallableTool {
  metadata: { name: string; description: string; parameters?: ZodType | object }
  call(input: never): unknown
}

/** A tool, a record of AI SDK tools by name, or any list or registry of those. */
export type ToolSource = Tool | CallableTool | Record<string, AiSdkTool> | Iterable<ToolSource>

export function toolsIn(source: ToolSource): Tool[] {
  if (typeof source !== 'object' || source === null) throw notATool(`${String(source)} is no tool`)
  if (Symbol.iterator in source) return Array.from(source, toolsIn).flat()
  if (isCallable(source)) return ['validate' in source ? (source as Tool) : fromCallable(source)]
  if ('then' in source) throw notATool('A promise is no tool; await it first')
  if ('inputSchema' in source) throw notATool('An AI SDK tool needs a name, as in { weather }')
  return Object.entries(source).map(([name, value]) => {
    if (isRecord(value) && 'inputSchema' in value) return fromAiSdkTool(name, value)
    throw notATool(`The entry "${name}" is no AI SDK tool`)
  })
}

function isCallable(source: object): source is CallableTool {
  return 'metadata' in source && 'call' in source && typeof source.call === 'function'
}

function fromCallable(source: CallableTool): Tool {
  const { name, description, parameters } = source.metadata
  const execute = (input: unknown): unknown => source.call(input as never)
  const { needsApproval, approvers, approvalTimeout } = source as Partial<Tool>
  return defineTool(
    { name, description, execute, needsApproval, approvers, approvalTimeout },
    argumentSchema(parameters),
  )
}

function notATool(problem: string): FlowhostError {
  return new FlowhostError('invalid_tool', `${problem}. Make tools with tool() or mcpTools().`)
}
