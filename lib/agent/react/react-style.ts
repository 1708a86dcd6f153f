import { extractText } from '../../llm/extract-text.ts'
import { withInstruction } from '../../llm/structured/structured-output.ts'
import type { ChatMessage, ChatResponseChunk } from '../../llm/types.ts'
import type { Tool } from '../../tools/types.ts'
import type { CallingStyle } from '../team.ts'
import { ReactReader } from './react-reader.ts'

/** Tool calling in plain text. To the agent it looks like a model that has tool calling. */
export const reactStyle: CallingStyle = async (llm, messages, tools) => {
  const transcript = messages.map(toPlainMessage)
  const usedTools = messages.some(({ options }) => options?.toolCall?.length)
  if (tools.length === 0 && !usedTools) return llm.chat({ messages: transcript, stream: true })
  const prompt = withInstruction(transcript, instruction(tools))
  return readReply(await llm.chat({ messages: prompt, stream: true }))
}

const answerFormat = `When you can answer, write:
Thought: your reasoning
Answer: your answer to the user`

function instruction(tools: readonly Tool[]): string {
  if (tools.length === 0) return answerFormat
  const list = tools.map(({ metadata: { name, description, parameters } }) => {
    return `- ${name}: ${description}\n  Arguments: ${JSON.stringify(parameters)}`
  })
  return `You have these tools:
${list.join('\n')}

To use one, write these three lines and stop:
Thought: why you need it
Action: the tool's name
Action Input: its arguments as a JSON object

Its result will come in a message that starts with "Observation:".

${answerFormat}`
}

function toPlainMessage({ role, content, options }: ChatMessage): ChatMessage {
  const { toolCall = [], toolResult, reasoningContent: thought } = options ?? {}
  if (toolResult) return { role: 'user', content: `Observation: ${extractText(content)}` }
  if (toolCall.length === 0) return { role, content }
  const actions = toolCall.map(({ name, input }) => {
    const args = typeof input === 'string' ? input : JSON.stringify(input)
    return `Action: ${name}\nAction Input: ${args}`
  })
  const reason = thought || extractText(content) || 'I need a tool.'
  return { role, content: [`Thought: ${reason}`, ...actions].join('\n') }
}

async function* readReply(
  chunks: AsyncIterable<ChatResponseChunk>,
): AsyncGenerator<ChatResponseChunk> {
  let reader = new ReactReader()
  let last: ChatResponseChunk | undefined
  for await (last of chunks) {
    if (last.retract) {
      reader = new ReactReader()
      yield { delta: '', retract: last.retract }
    }
    const delta = reader.push(last.delta)
    if (delta) yield { delta }
    if (reader.inventedObservation) break
  }
  yield { ...reader.finish(), finishReason: last?.finishReason }
}
