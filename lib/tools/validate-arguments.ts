import { clip } from '../core/clip.ts'
import { oneReading } from './one-reading.ts'
import { type ToolFailure, toolFailure } from './tool-failure.ts'
import type { Tool } from './types.ts'

/** Gives the arguments as they were read, and the input that the tool's schema made of them. */
export async function validateArguments<Input>(
  tool: Tool<Input>,
  given: unknown,
): Promise<{ args: unknown; input: Input } | ToolFailure> {
  const { name, parameters } = tool.metadata
  const invalid = (problem: string): ToolFailure =>
    toolFailure('invalid-arguments', `Invalid arguments for ${name}: ${problem}`)
  if (typeof given === 'string') {
    return invalid(`this is not a valid JSON object: ${clip(given, 200)}`)
  }
  // Arguments that are already valid are never converted.
  const first = await tool.validate(given)
  const args = 'input' in first ? given : oneReading(given, parameters)
  const validation = args === given ? first : await tool.validate(args)
  return 'input' in validation ? { args, input: validation.input } : invalid(validation.problem)
}
