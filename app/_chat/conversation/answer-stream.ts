import type { UIMessageChunk } from 'ai'
import { createParser } from 'eventsource-parser'
import type { MessageMetadata } from '../../../lib/protocol/message.ts'

/** `ended`: the answer is over, well or badly. Otherwise the server has more to say. */
export type StreamOutcome = 'ended' | 'rewound' | 'broken'

/** The frames of each network read, with adjacent deltas merged so that a replay is one update. */
async function* readFrames(body: ReadableStream<Uint8Array>): AsyncGenerator<UIMessageChunk> {
  const reader = body.getReader()
  const decoder = new TextDecoder()
  const frames: UIMessageChunk[] = []
  const parser = createParser({
    onEvent({ data }) {
      if (data === '[DONE]') return
      const frame = JSON.parse(data) as UIMessageChunk
      const last = frames.at(-1)
      if (frame.type === 'text-delta' && last?.type === 'text-delta' && last.id === frame.id) {
        last.delta += frame.delta
      } else {
        frames.push(frame)
      }
    },
  })
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    parser.feed(decoder.decode(read.value, { stream: true }))
    yield* frames.splice(0)
  }
}

function endWith(messageMetadata: MessageMetadata): UIMessageChunk {
  return { type: 'message-metadata', messageMetadata }
}

async function* readAnswer(
  body: ReadableStream<Uint8Array>,
  onOutcome: (outcome: StreamOutcome) => void,
): AsyncGenerator<UIMessageChunk> {
  let outcome: StreamOutcome = 'broken'
  try {
    for await (const frame of readFrames(body)) {
      if (frame.type === 'data-rewind') outcome = 'rewound'
      if (outcome === 'rewound') continue
      if (['finish', 'error', 'abort'].includes(frame.type)) outcome = 'ended'
      if (frame.type === 'error') yield endWith({ status: 'failed', error: frame.errorText })
      else if (frame.type === 'abort') yield endWith({ status: 'cancelled' })
      else yield frame
    }
  } catch {
    // The connection broke, which the outcome already says.
  }
  onOutcome(outcome)
}

/**
 * Turns the server's events into chunks for `useChat`. The stream never fails: how an answer ended
 * goes into its metadata, where a stored message has it too.
 */
export function answerStream(
  body: ReadableStream<Uint8Array>,
  onOutcome: (outcome: StreamOutcome) => void,
): ReadableStream<UIMessageChunk> {
  const chunks = readAnswer(body, onOutcome)
  return new ReadableStream({
    async pull(controller) {
      const next = await chunks.next()
      if (next.done) controller.close()
      else controller.enqueue(next.value)
    },
  })
}
