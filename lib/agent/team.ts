import { z, type ZodType } from 'zod'
import { FlowhostError } from '../core/error.ts'
import type { ChatMemoryBuffer } from '../llm/window/chat-memory-buffer.ts'
import type { ChatMessage, ChatResponseChunk, LLM, ModelSource } from '../llm/types.ts'
import type { ToolExecutor } from '../tools/tool-executor.ts'
import { isToolFailure, ToolError } from '../tools/tool-failure.ts'
import { findTool } from '../tools/tool-registry.ts'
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
  llm?: ModelSource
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

  /** The agent whose turn it is. One that has worked alone is the same agent under a new name. */
  current(state: AgentState): Member {
    return this.#isAlone(state) ? this.root : this.member(state.currentAgentName)
  }

  /** Throws if a saved run needs an agent or a tool that is gone, before a reply is spent on it. */
  checkState(state: AgentState): void {
    const refuse = (what: string): never => {
      throw new Error(`the ${what} is gone`)
    }
    for (const name of [
      this.#isAlone(state) ? undefined : state.currentAgentName,
      state.nextAgentName,
    ]) {
      if (name && !this.members.some((member) => member.name === name)) refuse(`agent "${name}"`)
    }
    const { tools } = this.current(state)
    for (const { call, result } of state.openCalls) {
      // Only counted calls matter. A model may also make a tool up, and is told so in the next step.
      if (!result && state.callCounts.has(call.name) && isToolFailure(findTool(tools, call.name)))
        refuse(`tool "${call.name}"`)
    }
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
  isOutOfTurns(state: AgentState): boolean {
    const { turns } = state
    const { name, maxIterations = Infinity } = this.current(state)
    const own = turns.filter((each) => each === name).length
    return turns.length >= this.#maxIterations || own >= maxIterations
  }

  /** The tool with which the current agent passes the request on, while it may. */
  handoffTool(state: AgentState): Tool | undefined {
    const targets = this.#targetsOf(this.current(state))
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

  #isAlone({ handoffs }: AgentState): boolean {
    return this.members.length === 1 && handoffs === 0
  }

  #targetsOf(from: Member): Member[] {
    const others = this.members.filter((member) => member !== from)
    const isRestricted = this.members.some(({ canHandoffTo }) => canHandoffTo)
    return isRestricted ? others.filter(({ name }) => from.canHandoffTo?.includes(name)) : others
  }
}
