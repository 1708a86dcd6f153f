import { getMessageTextContent } from '../../chat/authoring/server-message.ts'
import { isRecord } from '../../core/json.ts'
import type { ChatRequest } from '../../protocol/chat-request.ts'
import { ParameterRefusal } from './error.ts'

const forcesCall = (choice: unknown): boolean => choice !== 'auto' && choice !== 'none'
const ownTools = "A workflow calls its own tools, and never the client's."
export const ownForm = 'A workflow decides the form of its answer.'

/** Fields that promise the client something of the answer, which a workflow would not keep. */
export type Unsupported = Record<string, { when(value: unknown): boolean; because: string }>

const unsupported: Unsupported = {
  n: { when: (count) => count !== 1, because: 'A workflow gives one answer.' },
  tool_choice: { when: forcesCall, because: ownTools },
  function_call: { when: forcesCall, because: ownTools },
  response_format: {
    when: (format) => !isRecord(format) || format.type !== 'text',
    because: ownForm,
  },
  stop: {
    when: (sequences) => [sequences].flat().some(Boolean),
    because: 'A workflow decides where its answer ends.',
  },
  logprobs: { when: Boolean, because: "A workflow's answer has no token probabilities." },
  modalities: {
    when: (kinds) => [kinds].flat().some((kind) => kind !== 'text'),
    because: 'A workflow answers in text.',
  },
}

export function refuseUnsupported(request: Record<string, unknown>, more?: Unsupported): void {
  for (const [name, { when, because }] of Object.entries({ ...unsupported, ...more })) {
    if (request[name] === undefined || request[name] === null || !when(request[name])) continue
    const message = `This value of "${name}" is not supported. ${because} Leave it out.`
    throw new ParameterRefusal(400, 'unsupported_parameter', name, message)
  }
}

/**
 * Open WebUI asks the chat's own model for titles, tags and the like, and quotes the chat. A
 * workflow would take what it quotes as a request, and might act on it a second time.
 */
export function refuseChore({ messages = [] }: ChatRequest): void {
  const text = messages.length > 0 ? getMessageTextContent(messages.at(-1)!) : ''
  if (!text.startsWith('### Task:') || !text.includes('<chat_history>')) return
  const message =
    'This asks for a title or tags, which no workflow is run for. In Open WebUI, set TASK_MODEL_EXTERNAL to a plain model.'
  throw new ParameterRefusal(400, 'not_for_a_workflow', 'model', message)
}
