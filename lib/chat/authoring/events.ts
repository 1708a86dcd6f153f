import { randomUUID } from 'node:crypto'
import { finishNotice } from '../../llm/finish-notice.ts'
import type { ChatResponseChunk } from '../../llm/types.ts'
import type { DataPart } from '../../protocol/message.ts'
import type {
  AnyArtifact,
  Artifact,
  EventPartData,
  FilePartData,
  SourcesPartData,
} from '../../protocol/parts.ts'
import { defineEvent } from '../../workflow/event.ts'
import { type WorkflowEvent, type WorkflowEventData, workflowEvent } from '../../workflow/index.ts'

function partEvent<Part>(name: string): WorkflowEvent<Part> {
  return workflowEvent<Part>({ name, streamOnly: true })
}

export const textStartEvent = partEvent<{ type: 'text-start'; id: string }>('textStart')
export const textDeltaEvent = defineEvent<{ type: 'text-delta'; id: string; delta: string }>({
  name: 'textDelta',
  streamOnly: true,
  isTextPiece: true,
})
export const textEndEvent = partEvent<{ type: 'text-end'; id: string }>('textEnd')

/** Shows progress as a card. Send it again with the same `id` to update the card. */
export const runEvent = partEvent<DataPart<'data-event', EventPartData>>('runEvent')

/** Opens a document or code in the canvas. Send it again with the same `id` to stream it in. */
export const artifactEvent =
  partEvent<DataPart<'data-artifact', Artifact | AnyArtifact>>('artifactEvent')

/** Offers a file for download. */
export const fileEvent = partEvent<DataPart<'data-file', FilePartData>>('fileEvent')

/** Lists the passages that the answer may cite. `toSourceEvent` makes one from nodes. */
export const sourceEvent = partEvent<DataPart<'data-sources', SourcesPartData>>('sourceEvent')

/** Offers questions to ask next, in place of those that the server would suggest. */
export const suggestionEvent =
  partEvent<DataPart<'data-suggested_questions', string[]>>('suggestionEvent')

export type TextChunk = ({ delta: string } | { text: string }) &
  Pick<ChatResponseChunk, 'finishReason' | 'retract'>

/**
 * Sends a model's stream to the chat as one text part, and returns the whole text. If the model
 * was cut off, the chat also gets a note that says so.
 */
export async function streamText(
  stream: AsyncIterable<string | TextChunk>,
  sendEvent: (event: WorkflowEventData<unknown>) => void,
): Promise<string> {
  const id = randomUUID()
  const send = (delta: string): void => {
    if (delta) sendEvent(textDeltaEvent.with({ type: 'text-delta', id, delta }))
  }
  let text = ''
  sendEvent(textStartEvent.with({ type: 'text-start', id }))
  for await (const chunk of stream) {
    const delta = typeof chunk === 'string' ? chunk : 'delta' in chunk ? chunk.delta : chunk.text
    if (typeof chunk !== 'string' && chunk.retract) text = ''
    text += delta
    send(delta)
    if (typeof chunk !== 'string' && chunk.finishReason)
      send(finishNotice(chunk.finishReason, text))
  }
  sendEvent(textEndEvent.with({ type: 'text-end', id }))
  return text
}
