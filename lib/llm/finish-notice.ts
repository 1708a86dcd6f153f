import type { FinishReason } from './types.ts'

const notices = new Map([
  ['length', '*The answer was cut off because the model reached its length limit.*'],
  ['content_filter', "*The answer was stopped by the model provider's content filter.*"],
])

/** What to add to `answer` so that its reader knows that it is incomplete; otherwise nothing. */
export function finishNotice(reason: FinishReason | undefined, answer: string): string {
  const notice = notices.get(reason ?? '')
  if (!notice) return ''
  const insideCodeBlock = (answer.match(/^```/gm)?.length ?? 0) % 2 === 1
  return `${insideCodeBlock ? '\n```' : ''}${answer ? '\n\n' : ''}${notice}`
}
