import { LoaderCircle, X } from 'lucide-react'
import { useConversation } from '../chat-context.tsx'
import { IconButton } from '../widgets/icon-button.tsx'
import { Problem } from '../widgets/problem.tsx'

const line = 'flex items-center gap-2 px-4 text-sm text-muted-foreground'

/** What a person should know before typing. */
export function Notices() {
  const { conversation, config, problem, isReconnecting } = useConversation()
  return (
    <>
      {config.indexing && <IndexingProgress {...config.indexing} />}
      {isReconnecting && (
        <p role="status" className={line}>
          <LoaderCircle className="size-4 animate-spin" aria-hidden />
          The connection was lost. Reconnecting…
        </p>
      )}
      {problem && (
        <Problem text={problem}>
          <IconButton
            label="Dismiss"
            icon={X}
            onClick={() => conversation.set({ problem: undefined })}
          />
        </Problem>
      )}
    </>
  )
}

function IndexingProgress({ done, total }: { done: number; total: number }) {
  return (
    <label className={`${line} tabular-nums`}>
      <span className="flex-1">
        Indexing documents{total > 0 && `: ${done.toLocaleString()} of ${total.toLocaleString()}`}
      </span>
      <progress value={done} max={total || 1} className="progress-bar w-24" />
    </label>
  )
}
