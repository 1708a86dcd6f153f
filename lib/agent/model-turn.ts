import { finishNotice } from '../llm/finish-notice.ts'
import { requireLlm } from '../llm/settings.ts'
import { formatInstruction, withInstruction } from '../llm/structured/structured-output.ts'
import type { ChatMessage, FinishReason } from '../llm/types.ts'
import { withRaw } from '../llm/with-raw.ts'
import type { Tool } from '../tools/types.ts'
import { getContext } from '../workflow/index.ts'
import { agentInputEvent, type AgentStream, agentStreamEvent } from './events.ts'
import type { AgentState } from './state.ts'
import type { Member } from './team.ts'
import { withinWindow } from './within-window.ts'

export interface TurnRules {
  tools: readonly Tool[]
  /** The agent is out of iterations, so whatever it says now is the answer. */
  isLast: boolean
}

const lastTurnInstruction = 'You can call no more tools. Answer now with what you have learned.'
const noAnswerNotice = '*The agent reached its limit of tool calls before it had an answer.*'

/** Asks the model once and streams what it says. Returns its message, with any tool calls. */
export async function takeTurn(
  member: Member,
  state: AgentState,
  { tools, isLast }: TurnRules,
): Promise<ChatMessage> {
  const { sendEvent } = getContext()
  const llm = requireLlm(member.llm)
  const messages = promptFor(member, state, isLast)
  const speech = new Speech(member.name)
  let options: NonNullable<ChatMessage['options']> = {}
  let finishReason: FinishReason | undefined

  const prompt = { llm, messages, tools, tokenLimit: member.memory?.tokenLimit }
  const ask = async (input: ChatMessage[]): Promise<void> => {
    sendEvent(agentInputEvent.with({ input, currentAgentName: member.name }))
    for await (const chunk of await member.style(llm, input, tools)) {
      if (chunk.retract) speech.takeBack()
      speech.say(chunk.delta, chunk.raw)
      options = chunk.options ?? options
      finishReason = chunk.finishReason ?? finishReason
    }
  }
  await withinWindow(prompt, ask)

  if (isLast || finishReason === 'content_filter' || !options.toolCall?.length) {
    const notice = finishNotice(finishReason, speech.text)
    speech.say(notice)
    if (isLast && !speech.text) speech.say(noAnswerNotice)
    // Providers want the reasoning of a whole answer back too, and DeepSeek insists on it.
    const { toolCall, ...reasoning } = options
    const isKept = !notice && !toolCall?.length && Object.keys(reasoning).length > 0
    return { role: 'assistant', content: speech.text, ...(isKept && { options: reasoning }) }
  }
  const message: ChatMessage = { role: 'assistant', content: speech.text, options }
  // Separates this turn's text from the next turn's.
  if (speech.text) speech.say('\n\n')
  return message
}

function promptFor(member: Member, state: AgentState, isLast: boolean): ChatMessage[] {
  const conversation = [...state.history, ...state.messages]
  const instructions = [
    member.systemPrompt,
    member.responseFormat && formatInstruction(member.responseFormat),
    isLast && lastTurnInstruction,
  ].filter(Boolean)
  if (instructions.length === 0) return conversation
  return withInstruction(conversation, instructions.join('\n\n'))
}

/** The text of one turn, sent on as it arrives. */
class Speech {
  text = ''
  readonly #agentName: string
  readonly #send = getContext().sendEvent
  /** Many models open with blank lines, also when all that follows is a tool call. */
  #blank = ''

  constructor(agentName: string) {
    this.#agentName = agentName
  }

  /** What was said so far was reasoning. The chat hears that from the model call. */
  takeBack(): void {
    this.text = this.#blank = ''
  }

  say(piece: string, raw?: unknown): void {
    if (!piece) return
    if (!this.text && !piece.trim()) return void (this.#blank += piece)
    const delta = this.text ? piece : this.#blank + piece
    this.text += delta
    const data = { delta, response: this.text, currentAgentName: this.#agentName }
    this.#send(agentStreamEvent.with(withRaw<AgentStream>(data, raw)))
  }
}
