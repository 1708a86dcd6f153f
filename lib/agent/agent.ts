import type { ZodType } from 'zod'
import { FlowhostError } from '../core/error.ts'
import { warnOfUnknownOptions } from '../core/unknown-options.ts'
import type { ChatMemoryBuffer } from '../llm/window/chat-memory-buffer.ts'
import type { ModelSource } from '../llm/types.ts'
import { defaultExecutor, type ToolExecutor } from '../tools/tool-executor.ts'
import { ToolRegistry } from '../tools/tool-registry.ts'
import type { ToolSource } from '../tools/tool-source.ts'
import { AgentWorkflow, type AgentWorkflowOptions } from './agent-workflow.ts'
import { reactStyle } from './react/react-style.ts'
import { type CallingStyle, handoffToolName, type Member, Team, type TeamLimits } from './team.ts'

/** An agent, or its name. */
export type AgentReference = string | { name: string }

export interface AgentOptions<Data = unknown> extends AgentWorkflowOptions {
  /** Default: `Agent`. */
  name?: string
  /** Other agents choose by this whom to hand off to. */
  description?: string
  tools?: ToolSource
  /** Default: `Settings.llm`. */
  llm?: ModelSource
  systemPrompt?: string
  /** Inside `multiAgent`, the agents that this one may pass the request to. */
  canHandoffTo?: readonly AgentReference[]
  /** Model turns with tools. After them the agent answers without. Default: 20. */
  maxIterations?: number
  /** Applies guardrails, limits and approval rules to this agent's tools. */
  executor?: ToolExecutor
  /** Sets the token budget, and holds the conversation for runs that are given no `chatHistory`. */
  memory?: ChatMemoryBuffer
  /** Makes the answer also arrive as checked data, in the result's `object`. */
  responseFormat?: ZodType<Data>
}

export interface MultiAgentOptions extends AgentWorkflowOptions, TeamLimits {
  agents: readonly AgentWorkflow[]
  /** The agent that gets the request. Default: the first. */
  rootAgent?: AgentReference
  /** Replaces the root agent's. */
  memory?: ChatMemoryBuffer
}

const workflowOptions = ['timeout', 'verbose', 'memory', 'maxIterations']
const teamOptions = [...workflowOptions, 'agents', 'rootAgent', 'maxHandoffs']
const agentOptions = [
  ...workflowOptions,
  'name',
  'description',
  'tools',
  'llm',
  'systemPrompt',
  'canHandoffTo',
  'executor',
  'responseFormat',
]
/** What other libraries call them. */
const hints = {
  model: 'llm',
  system: 'systemPrompt',
  instructions: 'systemPrompt',
  maxSteps: 'maxIterations',
  stopWhen: 'maxIterations',
  handoffs: 'canHandoffTo',
}

const functionCalling: CallingStyle = (llm, messages, tools) =>
  llm.chat({ messages, tools, stream: true })

/** A workflow in which a model calls tools until it can answer. */
export function agent<Data = undefined>(options: AgentOptions<Data> = {}): AgentWorkflow<Data> {
  return single(options, functionCalling)
}

/** Like `agent`, for models without tool calling: tools are described and called in plain text. */
export function reactAgent<Data = undefined>(
  options: AgentOptions<Data> = {},
): AgentWorkflow<Data> {
  return single(options, reactStyle)
}

/** A workflow in which agents pass a request between them. They share one conversation. */
export function multiAgent(options: MultiAgentOptions): AgentWorkflow {
  const { agents = [], rootAgent = agents[0], memory, maxIterations, maxHandoffs } = options
  checkLimits({ maxIterations, maxHandoffs })
  warnOfUnknownOptions('multiAgent()', options, teamOptions, hints)
  const members = agents.flatMap(({ team }) => team?.members ?? refuse('Make agents with agent()'))
  if (!rootAgent) refuse('multiAgent() needs at least one agent')
  const team = new Team(members, nameOf(rootAgent), options)
  for (const member of members) {
    if (team.member(member.name) !== member) {
      refuse(`Two agents are named "${member.name}". Give each a name of its own`)
    }
    member.canHandoffTo?.forEach((name) => team.member(name))
  }
  if (team.toolsNamed(handoffToolName).length > 0) {
    refuse(`The tool name "${handoffToolName}" is taken by handoffs. Rename your tool`)
  }
  return new AgentWorkflow(memory ? team.with({ memory }) : team, options)
}

function single<Data>(options: AgentOptions<Data>, style: CallingStyle): AgentWorkflow<Data> {
  const { name = 'Agent', description = '', executor = defaultExecutor } = options
  checkLimits({ maxIterations: options.maxIterations })
  warnOfUnknownOptions('agent()', options, agentOptions, hints)
  if (options.llm && !['chat', 'doStream'].some((method) => method in Object(options.llm))) {
    refuse('llm must be a model, such as openai() or one from an AI SDK provider')
  }
  const member: Member = {
    ...options,
    name,
    description,
    executor,
    style,
    tools: new ToolRegistry(options.tools).list('agent'),
    canHandoffTo: options.canHandoffTo?.map(nameOf),
  }
  return new AgentWorkflow(new Team([member], name), options)
}

function checkLimits(limits: TeamLimits): void {
  for (const [name, limit = 0] of Object.entries(limits)) {
    if (!(limit >= 0)) refuse(`${name} must be a number from 0 up`)
  }
}

function nameOf(reference: AgentReference): string {
  return typeof reference === 'string' ? reference : reference.name
}

function refuse(problem: string): never {
  throw new FlowhostError('invalid_agent', `${problem}.`)
}
