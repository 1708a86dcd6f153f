import {
  type Artifact,
  type ChatMessage,
  type ChatResponseChunk,
  FlowhostError,
  showArtifact,
} from 'flowhost'

/** What a model has replied. Its text is in the canvas, but marked as unfinished until `finish`. */
export interface Streamed {
  text: string
  options?: ChatMessage['options']
  finish(): void
}

/**
 * Shows an artifact as the model writes it. Each update repeats the whole text, so one is sent
 * only when that has grown by a tenth: all of them together stay linear.
 */
export async function streamArtifact(
  chunks: AsyncIterable<ChatResponseChunk>,
  toArtifact: (text: string, createdAt: number) => Artifact,
): Promise<Streamed> {
  const createdAt = Date.now()
  let text = ''
  let options: Streamed['options']
  let shown = 0
  let isCutOff = false
  const show = (write_state: Artifact['write_state']): void => {
    showArtifact({ ...toArtifact(text, createdAt), write_state })
    shown = text.length
  }

  for await (const chunk of chunks) {
    if (chunk.retract) [text, shown] = ['', 0]
    text += chunk.delta
    options = chunk.options ?? options
    isCutOff ||= chunk.finishReason === 'length' || chunk.finishReason === 'content_filter'
    if (text.length - shown >= Math.max(40, shown / 10) && text.trim()) show('streaming')
  }
  if (isCutOff) {
    if (text.trim()) show('streaming')
    throw new FlowhostError(
      'answer_cut_off',
      'The model stopped at its length limit or content filter, so this version is unfinished. Ask for less.',
    )
  }
  const finish = (): void => {
    if (!text.trim()) throw new FlowhostError('empty_answer', 'The model wrote nothing. Try again.')
    show('done')
  }
  return { text, options, finish }
}
