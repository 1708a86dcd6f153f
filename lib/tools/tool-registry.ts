import type { ToolSet } from 'ai'
import { FlowhostError } from '../core/error.ts'
import type { JsonObject } from '../core/json.ts'
import { warnOfUnknownOptions } from '../core/unknown-options.ts'
import { type CallOptions, defaultExecutor, type ToolExecutor } from './tool-executor.ts'
import { isToolFailure, type ToolFailure, toolFailure } from './tool-failure.ts'
import { outputText } from './tool-output.ts'
import { type ToolSource, toolsIn } from './tool-source.ts'
import type { Tool, ToolTarget } from './types.ts'

export interface ExportOptions extends Pick<CallOptions, 'runId'> {
  executor?: ToolExecutor
}

export interface OpenAIToolExport {
  /** For the `tools` of a chat completion request. */
  tools: {
    type: 'function'
    function: { name: string; description: string; parameters: JsonObject }
  }[]
  /** Runs one of the reply's `tool_calls`, and gives the message to send back. */
  call(toolCall: {
    id: string
    function?: { name: string; arguments: string }
  }): Promise<{ role: 'tool'; tool_call_id: string; content: string }>
}

/** Tools by name, for agents and for other frameworks. */
export class ToolRegistry implements Iterable<Tool> {
  readonly #tools = new Map<string, Tool>()

  constructor(tools: ToolSource = []) {
    this.register(tools)
  }

  register(...sources: ToolSource[]): this {
    for (const tool of toolsIn(sources)) {
      const { name } = tool.metadata
      if ((this.#tools.get(name) ?? tool) !== tool) {
        throw new FlowhostError('invalid_tool', `Two tools are named "${name}". Rename one.`)
      }
      this.#tools.set(name, tool)
    }
    return this
  }

  get(name: string): Tool | undefined {
    return this.#tools.get(name)
  }

  /** All the tools, or those for one target. */
  list(target?: ToolTarget): Tool[] {
    return [...this].filter(({ targets }) => !target || !targets || targets.includes(target))
  }

  [Symbol.iterator](): Iterator<Tool> {
    return this.#tools.values()
  }

  /** The tools for the `openai` client. */
  toOpenAITools(options: ExportOptions = {}): OpenAIToolExport {
    warnOfUnknownOptions('toOpenAITools()', options, ['executor', 'runId'])
    const { executor = defaultExecutor, runId } = options
    const tools = this.list('openai')
    return {
      tools: tools.map(({ metadata }) => ({ type: 'function', function: metadata })),
      async call({ id, function: { name, arguments: args } = { name: '', arguments: '' } }) {
        const tool = findTool(tools, name)
        const output = isToolFailure(tool)
          ? tool
          : await executor.execute(tool, args, { callId: id, runId })
        return { role: 'tool', tool_call_id: id, content: outputText(output) }
      },
    }
  }

  /** The tools for `generateText` and `streamText` of the AI SDK. */
  toAiSdkTools(options: ExportOptions = {}): ToolSet {
    warnOfUnknownOptions('toAiSdkTools()', options, ['executor', 'runId'])
    const { executor = defaultExecutor, runId } = options
    const entries = this.list('ai-sdk').map((tool) => [
      tool.metadata.name,
      {
        description: tool.metadata.description,
        inputSchema: aiSdkSchema(tool.metadata.parameters),
        execute: (args: unknown, call?: { toolCallId: string; abortSignal?: AbortSignal }) =>
          executor.execute(tool, args, {
            callId: call?.toolCallId,
            signal: call?.abortSignal,
            runId,
          }),
      },
    ])
    return Object.fromEntries(entries)
  }
}

/** The tool that a model named, or a failure that tells it which ones there are. */
export function findTool(tools: readonly Tool[], name: string): Tool | ToolFailure {
  const names = tools.map(({ metadata }) => metadata.name)
  const available = names.length > 0 ? `The tools are: ${names.join(', ')}.` : 'There are no tools.'
  return (
    tools[names.indexOf(name)] ??
    toolFailure('unknown-tool', `There is no tool named "${name}". ${available}`)
  )
}

/** What `jsonSchema()` makes, without loading the SDK. Validation is left to the executor. */
function aiSdkSchema(jsonSchema: JsonObject): object {
  return {
    [Symbol.for('vercel.ai.schema')]: true,
    [Symbol.for('vercel.ai.validator')]: true,
    jsonSchema,
    validate: undefined,
  }
}
