import { randomUUID } from 'node:crypto'
import {
  type Artifact,
  artifactEvent,
  type ChatResponseChunk,
  FlowhostError,
  getContext,
} from 'flowhost'

/**
 * Shows an artifact as the model writes it, and returns its text. Each update repeats the whole
 * text, so one is sent only when that has grown by a tenth: all of them together stay linear.
 */
export async function streamArtifact(
  chunks: AsyncIterable<ChatResponseChunk>,
  toArtifact: (text: string, createdAt: number) => Artifact,
): Promise<string> {
  const { sendEvent } = getContext()
  const id = randomUUID()
  const createdAt = Date.now()
  let text = ''
  let shown = 0
  let isCutOff = false
  const show = (): void => {
    sendEvent(artifactEvent.with({ type: 'data-artifact', id, data: toArtifact(text, createdAt) }))
    shown = text.length
  }

  for await (const { delta, retract, finishReason } of chunks) {
    if (retract) [text, shown] = ['', 0]
    text += delta
    isCutOff ||= finishReason === 'length' || finishReason === 'content_filter'
    if (text.length - shown >= Math.max(40, shown / 10) && text.trim()) show()
  }
  if (!text.trim()) throw new FlowhostError('empty_answer', 'The model wrote nothing. Try again.')
  if (shown < text.length) show()
  if (!isCutOff) return text
  throw new FlowhostError(
    'answer_cut_off',
    'The model stopped at its length limit or content filter, so this version is incomplete. Ask for less, or restore an earlier version.',
  )
}
