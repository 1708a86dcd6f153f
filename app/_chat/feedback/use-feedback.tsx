import { ThumbsDown, ThumbsUp } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { MessageMetadata, UIMessage } from '../../../lib/protocol/message.ts'
import { t } from '../text/text.ts'
import { Deferred } from '../widgets/deferred.tsx'
import { IconButton } from '../widgets/icon-button.tsx'
import { lazyPart } from '../widgets/lazy-part.tsx'
import { Problem } from '../widgets/problem.tsx'

const FeedbackForm = lazyPart(() => import('./feedback-form.tsx'))

export type Feedback = NonNullable<MessageMetadata['feedback']>

/**
 * An answer's thumbs, and the form that they open. A thumb alone sends nothing, because a rating
 * shows the answer to the admins, and the form says so first.
 */
export function useFeedback(message: UIMessage): { thumbs: ReactNode; form: ReactNode } {
  const stored = message.metadata?.feedback
  const version = JSON.stringify(stored ?? null)
  // It stands until the server's copy of the message says something new.
  const [saved, setSaved] = useState<{ given?: Feedback; over: string }>()
  const given = saved?.over === version ? saved.given : stored
  if (saved && saved.over !== version) setSaved(undefined)
  const [opened, setOpened] = useState<{ rating: Feedback['rating']; by: HTMLElement }>()

  function close() {
    opened?.by.focus()
    setOpened(undefined)
  }

  const thumb = (rating: Feedback['rating']) => (
    <IconButton
      label={rating === 'up' ? t('Good answer') : t('Bad answer')}
      icon={rating === 'up' ? ThumbsUp : ThumbsDown}
      aria-pressed={given?.rating === rating}
      aria-expanded={opened?.rating === rating}
      className="aria-expanded:bg-accent aria-pressed:text-primary aria-pressed:*:fill-current/25"
      onClick={({ currentTarget: by }) =>
        setOpened(opened?.rating === rating ? undefined : { rating, by })
      }
    />
  )

  return {
    thumbs: (
      <>
        {thumb('up')}
        {thumb('down')}
      </>
    ),
    form: opened && (
      <Deferred fallback={null} failure={<Problem text={t('The form could not be loaded.')} />}>
        <FeedbackForm
          key={opened.rating}
          messageId={message.id}
          rating={opened.rating}
          given={given}
          onSaved={(feedback) => setSaved({ given: feedback, over: version })}
          onClose={close}
        />
      </Deferred>
    ),
  }
}
