import { z, type ZodType } from 'zod'
import { FlowhostError } from '../core/error.ts'
import type { ChatMemoryBuffer } from '../llm/chat-memory-buffer.ts'
import type { ChatMessage, ChatResponseChunk, LLM } from '../llm/types.ts'
import type { ToolExecutor } from '../tools/tool-executor.ts'
import { ToolError } from '../tools/tool-failure.ts'
import { tool } from '../tools/tool.ts'
import type { Tool } from '../tools/types.ts'
import type { AgentState } from './state.ts'

/** How tools are put to a model, and how its calls are read. */
export type CallingStyle = (
  llm: LLM,
  messages: ChatMessage[],
  tools: readonly Tool[],
) => Promise<AsyncIterable<ChatResponseChunk>>

export interface Member {
  name: string
  description: string
  tools: readonly Tool[]
  llm?: LLM
  systemPrompt?: string
  canHandoffTo?: readonly string[]
  maxIterations?: number
  executor: ToolExecutor
  memory?: ChatMemoryBuffer
  responseFormat?: ZodType
  style: CallingStyle
}

export interface TeamLimits {
  maxIterations?: number
  maxHandoffs?: number
}

export const handoffToolName = 'handOff'

/** The agents of a workflow, and the rules for passing a request between them. */
export class Team {
  readonly members: readonly Member[]
  readonly root: Member
  readonly #maxIterations: number
  readonly #maxHandoffs: number

  constructor(members: readonly Member[], rootName: string, limits: TeamLimits = {}) {
    this.members = members
    this.root = this.member(rootName)
    this.#maxIterations =
      limits.maxIterations ?? Math.max(...members.map((each) => each.maxIterations ?? 20))
    this.#maxHandoffs = limits.maxHandoffs ?? 8
  }

  member(name: string): Member {
    const found = this.members.find((member) => member.name === name)
    if (found) return found
    const names = this.members.map((member) => `"${member.name}"`).join(', ')
    const message = `There is no agent named "${name}". The agents are: ${names}.`
    throw new FlowhostError('invalid_agent', message)
  }

  /** The same team, with `changes` made to every member. */
  with(changes: Partial<Member>): Team {
    const members = this.members.map((member) => ({ ...member, ...changes }))
    const limits = { maxIterations: this.#maxIterations, maxHandoffs: this.#maxHandoffs }
    return new Team(members, this.root.name, limits)
  }

  toolsNamed(name: string): Tool[] {
    return this.members.flatMap(({ tools }) => tools.filter((each) => each.metadata.name === name))
  }

  /** Whether the current agent must now answer with what it has. */
  isOutOfTurns({ turns, currentAgentName }: AgentState): boolean {
    const own = turns.filter((name) => name === currentAgentName).length
    const { maxIterations = Infinity } = this.member(currentAgentName)
    return turns.length >= this.#maxIterations || own >= maxIterations
  }

  /** The tool with which the current agent passes the request on, while it may. */
  handoffTool(state: AgentState): Tool | undefined {
    const targets = this.#targetsOf(this.member(state.currentAgentName))
    if (targets.length === 0 || state.handoffs >= this.#maxHandoffs) return undefined
    const roster = targets.map(({ name, description }) => `- ${name}: ${description}`).join('\n')
    return tool({
      name: handoffToolName,
      description: `Passes the request to an agent that is better suited to it:\n${roster}`,
      parameters: z.object({
        toAgent: z.enum(targets.map(({ name }) => name)),
        reason: z.string().optional().describe('What that agent should do'),
      }),
      execute({ toAgent, reason }) {
        if (state.nextAgentName) throw new ToolError(`${state.nextAgentName} already has it.`)
        state.nextAgentName = toAgent
        return `${toAgent} now handles the request. ${reason ?? ''}`.trim()
      },
    })
  }

  #targetsOf(from: Member): Member[] {
    const others = this.members.filter((member) => member !== from)
    const isRestricted = this.members.some(({ canHandoffTo }) => canHandoffTo)
    return isRestricted ? others.filter(({ name }) => from.canHandoffTo?.includes(name)) : others
  }
}
