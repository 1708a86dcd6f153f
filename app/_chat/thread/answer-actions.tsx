import { Activity, RefreshCw } from 'lucide-react'
import { useState } from 'react'
import { Button } from '../../../components/ui/button.tsx'
import type { UIMessage } from '../../../lib/protocol/message.ts'
import { useConversation } from '../chat-context.tsx'
import { focusMessageBox } from '../composer/message-box.ts'
import { textOf } from '../conversation/message-content.ts'
import { useFeedback } from '../feedback/use-feedback.tsx'
import { numberedText } from '../markdown/numbered-text.ts'
import { useIsReadOnly } from '../share/read-only.ts'
import { useCitedSources } from '../sources/cited-sources.tsx'
import { t } from '../text/text.ts'
import { CopyButton } from '../widgets/copy-button.tsx'
import { Deferred } from '../widgets/deferred.tsx'
import { IconButton } from '../widgets/icon-button.tsx'
import { lazyPart } from '../widgets/lazy-part.tsx'
import { Problem } from '../widgets/problem.tsx'
import { BranchSwitcher } from './branch-switcher.tsx'

const Inspector = lazyPart(() => import('../inspector/inspector.tsx'))

function useRegenerate(messageId: string) {
  const { conversation, isBusy } = useConversation()
  function onClick() {
    void conversation.attempt(() => conversation.regenerate(messageId))
    focusMessageBox()
  }
  return { onClick, disabled: isBusy }
}

function RegenerateButton({ messageId }: { messageId: string }) {
  return <IconButton label={t('Regenerate')} icon={RefreshCw} {...useRegenerate(messageId)} />
}

export function AnswerFailure({ message }: { message: UIMessage }) {
  const { error, late, resumable } = message.metadata ?? {}
  const retry = useRegenerate(message.id)
  // The outcome of a wait answers no question that could be asked again.
  const canRetry = !useIsReadOnly() && (!late || resumable)
  return (
    <Problem text={error ?? t('This message got no answer.')}>
      {canRetry && (
        <Button size="sm" variant="outline" {...retry}>
          {t('Retry')}
        </Button>
      )}
    </Problem>
  )
}

export function AnswerActions({ message, isLast }: { message: UIMessage; isLast: boolean }) {
  const cited = useCitedSources()
  const [isInspecting, setInspecting] = useState(false)
  const isOwn = !useIsReadOnly()
  const { thumbs, form } = useFeedback(message)
  const { runId, status, branches, late } = message.metadata ?? {}
  const text = textOf(message)
  const reveal =
    isLast || isInspecting || form
      ? ''
      : 'opacity-0 group-hover/answer:opacity-100 focus-within:opacity-100 pointer-coarse:opacity-100'

  return (
    <div className="-mt-1 space-y-2">
      <div className="-ms-2 flex items-center">
        {status === 'cancelled' && (
          <span className="px-2 text-xs text-muted-foreground">{t('Stopped')}</span>
        )}
        {branches && <BranchSwitcher id={message.id} branches={branches} />}
        <div className={`flex transition-opacity ${reveal}`}>
          {text && <CopyButton label={t('Copy')} text={() => numberedText(text, cited)} />}
          {isOwn && thumbs}
          {isOwn && !late && status !== 'failed' && <RegenerateButton messageId={message.id} />}
          {runId && (
            <IconButton
              label={t('Inspect')}
              icon={Activity}
              aria-expanded={isInspecting}
              onClick={() => setInspecting(!isInspecting)}
            />
          )}
        </div>
      </div>
      {form}
      {isInspecting && runId && (
        <Deferred
          fallback={null}
          failure={<Problem text={t('The inspector could not be loaded.')} />}
        >
          <Inspector runId={runId} />
        </Deferred>
      )}
    </div>
  )
}
