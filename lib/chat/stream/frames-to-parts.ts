import type { DataPart, MessagePart, TextPart } from '../../protocol/message.ts'
import type { Frame } from './answer-writer.ts'

/** The parts that a client ends up with after reading these frames. */
export function framesToParts(frames: readonly string[]): MessagePart[] {
  const parts: (TextPart | DataPart)[] = []
  const texts = new Map<string, TextPart>()
  const updatable = new Map<string, DataPart>()

  for (const json of frames) {
    const frame: Frame = JSON.parse(json)
    if (frame.type === 'text-start') {
      const part: TextPart = { type: 'text', text: '', state: 'done' }
      texts.set(frame.id, part)
      parts.push(part)
    } else if (frame.type === 'text-delta') {
      const part = texts.get(frame.id)
      if (part) part.text += frame.delta
    } else if ('data' in frame && !frame.transient) {
      const key = JSON.stringify([frame.type, frame.id])
      const earlier = updatable.get(key)
      if (earlier) earlier.data = frame.data
      else parts.push(frame)
      if (!earlier && frame.id !== undefined) updatable.set(key, frame)
    }
  }
  return parts.map((part) => ({ ...part }))
}

/** Frames that give a client these parts. */
export function partsToFrames(parts: readonly MessagePart[]): string[] {
  return parts
    .flatMap((part, index): object[] => {
      if (part.type !== 'text') return part.type.startsWith('data-') ? [part] : []
      const id = `text:${index}`
      return [
        { type: 'text-start', id },
        { type: 'text-delta', id, delta: part.text },
        { type: 'text-end', id },
      ]
    })
    .map((frame) => JSON.stringify(frame))
}
