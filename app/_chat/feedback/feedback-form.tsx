import { Eye } from 'lucide-react'
import { type SubmitEvent, useEffect, useId, useRef } from 'react'
import { Button } from '../../../components/ui/button.tsx'
import { chatPath, request } from '../api.ts'
import { useConversation } from '../chat-context.tsx'
import { useKept } from '../kept.ts'
import { t } from '../text/text.ts'
import { isComposing } from '../widgets/enter-key.ts'
import { GrowingTextarea } from '../widgets/growing-textarea.tsx'
import { Problem } from '../widgets/problem.tsx'
import { useAction } from '../widgets/use-action.ts'
import type { Feedback } from './use-feedback.tsx'

interface FeedbackFormProps {
  messageId: string
  rating: Feedback['rating']
  /** What was sent before. */
  given?: Feedback
  onSaved(feedback?: Feedback): void
  onClose(): void
}

const longestComment = 5000

export default function FeedbackForm({ messageId, rating, given, ...on }: FeedbackFormProps) {
  const { id: chatId } = useConversation().conversation
  const [comment = given?.comment ?? '', setComment] = useKept<string>(
    `feedback.${chatId}.${messageId}`,
  )
  const { run, isPending, problem } = useAction()
  const noteId = useId()
  const form = useRef<HTMLFormElement>(null)
  useEffect(() => void form.current?.scrollIntoView({ block: 'nearest' }), [])

  async function save(feedback?: Feedback) {
    const path = `${chatPath(chatId)}/messages/${encodeURIComponent(messageId)}`
    await request(`${path}/feedback`, { method: 'PUT', json: feedback ?? { rating: null } })
    setComment(undefined)
    on.onSaved(feedback)
    on.onClose()
  }
  function submit(event: SubmitEvent) {
    event.preventDefault()
    if (!isPending) void run(() => save({ rating, comment: comment.trim() || undefined }))
  }

  return (
    <form
      ref={form}
      aria-label={t('Feedback')}
      onSubmit={submit}
      onKeyDown={(event) => event.key === 'Escape' && !isComposing(event) && on.onClose()}
      className="animate-appear scroll-my-4 rounded-2xl border border-input bg-card has-[textarea:focus]:border-ring"
    >
      <GrowingTextarea
        aria-label={t('Comment')}
        aria-describedby={noteId}
        placeholder={
          rating === 'up' ? t('What was good? (optional)') : t('What was wrong? (optional)')
        }
        autoFocus
        maxLength={longestComment}
        value={comment}
        onChange={(event) => setComment(event.target.value)}
      />
      <div className="space-y-2 p-2">
        {problem && <Problem text={problem} />}
        <div className="flex flex-wrap items-center justify-end gap-2">
          <p id={noteId} className="flex min-w-60 flex-1 gap-2 px-2 text-xs text-muted-foreground">
            <Eye className="size-4 shrink-0" aria-hidden />
            {t('Admins will see your question, this answer and your comment.')}
          </p>
          <div className="flex gap-2">
            {given && (
              <Button type="button" size="sm" variant="ghost" onClick={() => run(() => save())}>
                {t('Take back')}
              </Button>
            )}
            <Button type="button" size="sm" variant="ghost" onClick={on.onClose}>
              {t('Cancel')}
            </Button>
            <Button size="sm">{t('Submit')}</Button>
          </div>
        </div>
      </div>
    </form>
  )
}
