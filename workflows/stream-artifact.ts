import { randomUUID } from 'node:crypto'
import { type Artifact, artifactEvent, FlowhostError, getContext } from 'flowhost'

/**
 * Shows an artifact as the model writes it, and returns its text. Each update repeats the whole
 * text, so one is sent only when that has grown by a tenth: all of them together stay linear.
 */
export async function streamArtifact(
  chunks: AsyncIterable<{ delta: string }>,
  toArtifact: (text: string, createdAt: number) => Artifact,
): Promise<string> {
  const { sendEvent } = getContext()
  const id = randomUUID()
  const createdAt = Date.now()
  let text = ''
  let shown = 0
  const show = (): void => {
    sendEvent(artifactEvent.with({ type: 'data-artifact', id, data: toArtifact(text, createdAt) }))
    shown = text.length
  }

  for await (const { delta } of chunks) {
    text += delta
    if (text.length - shown >= Math.max(40, shown / 10) && text.trim()) show()
  }
  if (!text.trim()) throw new FlowhostError('empty_answer', 'The model wrote nothing. Try again.')
  if (shown < text.length) show()
  return text
}
