import type { AnswerFeed } from '../../chat/stream/answer-feed.ts'
import type { Answers } from '../../chat/answering/answers.ts'
import { FlowhostError } from '../../core/error.ts'
import { type Audience, PlainAnswer, refuseUnfinished } from '../plain-answer/plain-answer.ts'

/** An answer's text as it is written. Throws after the last piece if the answer is not whole. */
export async function* streamPlainText(
  answers: Answers,
  feed: AnswerFeed,
  audience: Audience,
): AsyncGenerator<string> {
  const answer = new PlainAnswer(audience)
  let sent = ''
  for (let done = false; !done;) {
    const page = await feed.next()
    const text = page.frames.map((frame) => answer.write(JSON.parse(frame))).join('')
    sent += text
    done = page.done
    yield text
  }
  if (!feed.ending) return yield await restAfterRewind(answers, feed, audience, sent)
  yield answer.end(feed.ending)
  refuseUnfinished(feed.ending)
}

/** OpenAI's stream cannot remove text, so it goes on only if the answer starts with what was sent. */
async function restAfterRewind(
  answers: Answers,
  feed: AnswerFeed,
  audience: Audience,
  sent: string,
): Promise<string> {
  const message = await answers.message(feed)
  refuseUnfinished(message.metadata)
  const text = PlainAnswer.of(message, audience)
  if (text.startsWith(sent)) return text.slice(sent.length)
  throw new FlowhostError(
    'answer_restarted',
    `A step ran again, so the text sent so far is void. The whole answer is at ${audience.baseUrl}/api/chats/${feed.address.chatId}`,
  )
}
