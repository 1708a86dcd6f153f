import { FlowhostError } from '../core/error.ts'
import { condenseHistory } from '../llm/window/condense-history.ts'
import { extractText } from '../llm/extract-text.ts'
import { fitMessages, promptBudget } from '../llm/window/fit-messages.ts'
import { messagesOf, readHistory } from '../llm/window/history.ts'
import { requireLlm } from '../llm/settings.ts'
import { readStructured, structuredOutput } from '../llm/structured/structured-output.ts'
import { estimateMessageTokens, estimateTokens, estimateToolTokens } from '../llm/window/tokens.ts'
import type { ChatMessage, LLM } from '../llm/types.ts'
import { getContext, or, type Workflow, workflowEvent } from '../workflow/index.ts'
import { approvalAnswerEvent, approvalAsked, askApproval } from './approval-question.ts'
import {
  type AgentInputData,
  agentOutputEvent,
  type AgentResultData,
  startAgentEvent,
  stopAgentEvent,
} from './events.ts'
import { takeTurn } from './model-turn.ts'
import { describeCall, openCall } from './open-call.ts'
import type { AgentState } from './state.ts'
import { summaryCard } from './summary-card.ts'
import type { Member, Team } from './team.ts'
import { ToolRound } from './tool-round.ts'

// These carry nothing, as the conversation is in the state and should be stored only once.
const toolsCalled = workflowEvent({ name: 'toolsCalled' })
const toolsAnswered = workflowEvent({ name: 'toolsAnswered' })

/** The agent loop. An answer that needs no tool takes one step, and so no checkpoint. */
export function addAgentSteps(workflow: Workflow<unknown, AgentState>, team: Team): void {
  const approvalAnswered = approvalAnswerEvent((name) => team.toolsNamed(name))
  const round = (): ToolRound => new ToolRound(team, getContext<AgentState>().state)

  workflow.step(
    'model',
    {
      accepts: [or(startAgentEvent, toolsAnswered)],
      emits: [toolsCalled, stopAgentEvent],
      keepEvents: false,
    },
    async (event) => {
      const { state } = getContext<AgentState>()
      if (startAgentEvent.include(event)) await begin(team.root, state, event.data)
      const message = await nextMessage(team, state)
      if (state.openCalls.length > 0) return toolsCalled.with()
      return stopAgentEvent.with(await conclude(team, state, message))
    },
  )

  workflow.step(
    'tools',
    { accepts: [toolsCalled], emits: [toolsAnswered, approvalAsked] },
    async () => {
      const calls = round()
      const waiting = await calls.start()
      if (calls.finish()) return toolsAnswered.with()
      return waiting.map(({ toolId: toolCallId, call: { name: toolName, input: args } }) => {
        const timeoutMs = calls.toolNamed(toolName)?.approvalTimeout
        return askApproval({ toolCallId, toolName, args }, approvalAnswered, timeoutMs)
      })
    },
  )

  workflow.step(
    'approval',
    { accepts: [approvalAnswered], emits: [toolsAnswered] },
    async ({ data: answer }) => {
      const calls = round()
      await calls.decide(answer.data)
      return calls.finish() ? toolsAnswered.with() : undefined
    },
  )
}

async function begin(
  member: Member,
  state: AgentState,
  input: Partial<AgentInputData>,
): Promise<void> {
  const { memory } = member
  const { userInput, chatHistory } = input ?? {}
  // A server passes each chat's own history, which must never reach a memory that chats share.
  state.usesMemory = memory !== undefined && chatHistory === undefined
  const earlier = [...(chatHistory ?? memory?.getAllMessages() ?? [])]
  const question: ChatMessage | undefined = userInput?.length
    ? { role: 'user', content: userInput }
    : earlier.pop()
  if (question?.role !== 'user') {
    const message = 'The agent has nothing to answer. Send a message with some text or an image.'
    throw new FlowhostError('no_input', message)
  }
  state.messages = [question]
  // A memory stores every message. Its token limit applies only when it is read.
  if (earlier.length === 0 || state.usesMemory) state.history = messagesOf(readHistory(earlier))
  else {
    const llm = requireLlm(member.llm)
    const room = roomForHistory(member, llm, question)
    state.history = await condenseHistory(earlier, room, llm, summaryCard())
  }
}

function roomForHistory(
  { memory, tools, systemPrompt = '' }: Member,
  llm: LLM,
  question: ChatMessage,
): number {
  const fixed = estimateTokens(systemPrompt) + estimateToolTokens(tools)
  const room = Math.min(memory?.tokenLimit ?? Infinity, promptBudget(llm.metadata) - fixed)
  // One long question is clipped. It should not cause the earlier turns to be summarised.
  return Math.max(room / 2, room - estimateMessageTokens([question]))
}

async function nextMessage(team: Team, state: AgentState): Promise<ChatMessage> {
  const member = team.current(state)
  const isLast = team.isOutOfTurns(state)
  const handoff = team.handoffTool(state)
  const tools = isLast ? [] : [...member.tools, ...(handoff ? [handoff] : [])]
  const response = await takeTurn(member, state, { tools, isLast })

  state.turns.push(member.name)
  state.messages.push(response)
  state.openCalls = (response.options?.toolCall ?? []).map((call) => openCall(call, state))
  const toolCalls = state.openCalls.map((open) => describeCall(open, member.name))
  const output = { response, toolCalls, currentAgentName: member.name }
  getContext().sendEvent(agentOutputEvent.with(output))
  return response
}

async function conclude(
  team: Team,
  state: AgentState,
  { role, content }: ChatMessage,
): Promise<AgentResultData> {
  const { responseFormat: schema, llm: own } = team.current(state)
  const conversation = [...state.history, ...state.messages]
  const result: AgentResultData = { result: content, message: { role, content } }
  if (schema) {
    const reading = await readStructured(extractText(content), schema)
    if ('value' in reading) result.object = reading.value
    else {
      const llm = requireLlm(own)
      const request = `That is not valid (${reading.problem}). Send the answer as JSON.`
      const fitted = fitMessages(conversation, promptBudget(llm.metadata))
      const messages: ChatMessage[] = [...fitted, { role: 'user', content: request }]
      result.object = await structuredOutput({ llm, schema, messages, maxAttempts: 2 })
    }
  }
  if (state.usesMemory) team.root.memory?.set(conversation)
  return result
}
