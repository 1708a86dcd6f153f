import { Activity, RefreshCw } from 'lucide-react'
import { lazy, useState } from 'react'
import { Button } from '../../../components/ui/button.tsx'
import type { UIMessage } from '../../../lib/protocol/message.ts'
import { useConversation } from '../chat-context.tsx'
import { focusMessageBox } from '../composer/message-box.ts'
import { textOf } from '../conversation/message-content.ts'
import { numberedText } from '../markdown/numbered-text.ts'
import { useCitedSources } from '../sources/cited-sources.tsx'
import { CopyButton } from '../widgets/copy-button.tsx'
import { Deferred } from '../widgets/deferred.tsx'
import { IconButton } from '../widgets/icon-button.tsx'
import { Problem } from '../widgets/problem.tsx'
import { BranchSwitcher } from './branch-switcher.tsx'

const Inspector = lazy(() => import('../inspector/inspector.tsx'))

function useRegenerate(messageId: string) {
  const { conversation, isBusy } = useConversation()
  function onClick() {
    void conversation.attempt(() => conversation.regenerate(messageId))
    focusMessageBox()
  }
  return { onClick, disabled: isBusy }
}

function RegenerateButton({ messageId }: { messageId: string }) {
  return <IconButton label="Regenerate" icon={RefreshCw} {...useRegenerate(messageId)} />
}

export function AnswerFailure({ message }: { message: UIMessage }) {
  return (
    <Problem text={message.metadata?.error ?? 'This message got no answer.'}>
      <Button size="sm" variant="outline" {...useRegenerate(message.id)}>
        Retry
      </Button>
    </Problem>
  )
}

export function AnswerActions({ message, isLast }: { message: UIMessage; isLast: boolean }) {
  const cited = useCitedSources()
  const [isInspecting, setInspecting] = useState(false)
  const { runId, status, branches } = message.metadata ?? {}
  const text = textOf(message)
  const reveal =
    isLast || isInspecting
      ? ''
      : 'opacity-0 group-hover/answer:opacity-100 focus-within:opacity-100 pointer-coarse:opacity-100'

  return (
    <div className="-mt-1 space-y-2">
      <div className="-ms-2 flex items-center">
        {status === 'cancelled' && (
          <span className="px-2 text-xs text-muted-foreground">Stopped</span>
        )}
        {branches && <BranchSwitcher id={message.id} branches={branches} />}
        <div className={`flex transition-opacity ${reveal}`}>
          {text && <CopyButton label="Copy" text={() => numberedText(text, cited)} />}
          {status !== 'failed' && <RegenerateButton messageId={message.id} />}
          {runId && (
            <IconButton
              label="Inspect"
              icon={Activity}
              aria-expanded={isInspecting}
              onClick={() => setInspecting(!isInspecting)}
            />
          )}
        </div>
      </div>
      {isInspecting && runId && (
        <Deferred fallback={null} failure={<Problem text="The inspector could not be loaded." />}>
          <Inspector runId={runId} />
        </Deferred>
      )}
    </div>
  )
}
