import type { MessageRecord } from '../../db/message-table.ts'
import { answerStatusSchema } from '../../protocol/message.ts'
import { AnswerFeed } from './answer-feed.ts'
import { startFrame } from './answer-writer.ts'
import { partsToFrames } from './frames-to-parts.ts'

/** Streams an answer that has ended from its stored message. */
export function replay(
  chatId: string,
  { id: answerId, parts, metadata }: MessageRecord,
): AnswerFeed {
  const runId = String(metadata.runId)
  const status = answerStatusSchema.catch('completed').parse(metadata.status)
  const { questions, waits } = metadata
  const ending = { status, error: String(metadata.error), questions, waits }
  const page = {
    firstSeq: 1,
    frames: [startFrame(answerId, runId), ...partsToFrames(parts)],
    ending,
  }
  return new AnswerFeed({ chatId, runId, answerId }, { next: async () => page, close() {} })
}
