import { z } from 'zod'
import { isRecord } from '../../core/json.ts'
import { type ChatRequest, chatRequestSchema } from '../../protocol/chat-request.ts'
import type { UIMessage } from '../../protocol/message.ts'
import { checked } from '../read-body.ts'
import { toolResultMessage } from './completion-input.ts'
import { ownForm, refuseUnsupported, type Unsupported } from './unsupported.ts'

const attached = { filename: z.string().optional(), mediaType: z.string().optional() }

/** By now a `data:` URL has become the path of an upload, which may follow a base path. */
const fileSchema = z.string().regex(/^[a-z]+:|\/api\/files\//i, 'Give a data: URL')

const partSchema = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['input_text', 'output_text']), text: z.string() }),
  z.object({ type: z.literal('refusal'), refusal: z.string() }),
  z.object({ type: z.literal('input_image'), image_url: fileSchema, ...attached }),
  z.object({ type: z.literal('input_file'), file_data: fileSchema, ...attached }),
])

const contentSchema = z.union([z.string(), z.array(partSchema)], {
  error:
    'Give text, or parts of the types input_text, input_image with image_url, and input_file with file_data',
})

const itemSchema = z.preprocess(
  (item) =>
    isRecord(item) ? { type: 'role' in item ? 'message' : 'item_reference', ...item } : item,
  z.discriminatedUnion('type', [
    z.object({
      type: z.literal('message'),
      role: z.enum(['system', 'developer', 'user', 'assistant']),
      content: contentSchema,
    }),
    z.object({ type: z.literal('item_reference'), id: z.string() }),
    z.object({ type: z.literal('function_call_output'), output: contentSchema }),
    z.object({ type: z.enum(['function_call', 'reasoning']) }),
  ]),
)

/** `POST /v1/responses`. Fields that are not named here reach the workflow factory. */
export const responseRequestSchema = z.looseObject({
  model: z.string(),
  input: z.preprocess(
    (input) => (typeof input === 'string' ? [{ role: 'user', content: input }] : input),
    z.array(itemSchema).min(1, 'Send at least one message'),
  ),
  instructions: z.string().nullish(),
  previous_response_id: z.string().nullish(),
  stream: z.boolean().nullish(),
})

export type ResponseRequest = z.output<typeof responseRequestSchema>

/** Gives the conversation that ends with an earlier response or, for `input`, its message alone. */
export type Recall = (
  id: string,
  field: 'previous_response_id' | 'input',
) => Promise<Omit<UIMessage, 'id'>[]>

const unsupported: Unsupported = {
  text: {
    when: (text) => isRecord(text) && isRecord(text.format) && text.format.type !== 'text',
    because: ownForm,
  },
  background: { when: Boolean, because: 'POST /api/runs starts a run in the background.' },
  conversation: { when: Boolean, because: 'Use "previous_response_id" to go on from a response.' },
  prompt: { when: Boolean, because: 'A workflow has its own prompts.' },
}

export async function toChatRequest(
  request: ResponseRequest,
  recall: Recall,
): Promise<ChatRequest> {
  refuseUnsupported(request, unsupported)
  // Some of these mean something to a chat, and every response is a new one.
  const { id, message, parentId, trigger, stream, input, instructions, ...extra } = request
  const { previous_response_id: previous } = request
  const messages: object[] = []
  if (instructions)
    messages.push({ role: 'system', content: instructions, metadata: { isInstructions: true } })
  // As at OpenAI, the instructions of an earlier response no longer apply.
  const earlier = previous ? await recall(previous, 'previous_response_id') : []
  messages.push(...earlier.filter(({ metadata }) => !metadata?.isInstructions))
  for (const item of input) {
    if (item.type === 'item_reference') messages.push(...(await recall(item.id, 'input')))
    if (item.type === 'function_call_output') messages.push(toolResultMessage(toParts(item.output)))
    if (item.type !== 'message') continue
    messages.push({
      role: item.role === 'developer' ? 'system' : item.role,
      parts: toParts(item.content),
    })
  }
  return checked({ ...extra, workflow: request.model, messages }, chatRequestSchema)
}

function toParts(content: z.output<typeof contentSchema>): object[] {
  if (typeof content === 'string') return [{ type: 'text', text: content }]
  return content.map((part) => {
    if ('text' in part) return { type: 'text', text: part.text }
    if ('refusal' in part) return { type: 'text', text: part.refusal }
    const { filename, mediaType = 'image/*' } = part
    return {
      type: 'file',
      url: 'image_url' in part ? part.image_url : part.file_data,
      mediaType,
      filename,
    }
  })
}
