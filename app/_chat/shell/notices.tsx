import { LoaderCircle, X } from 'lucide-react'
import { Button } from '../../../components/ui/button.tsx'
import { useConversation } from '../chat-context.tsx'
import { focusMessageBox } from '../composer/message-box.ts'
import { setFault, useFaults } from '../custom-components/faults.ts'
import { t } from '../text/text.ts'
import { Deferred } from '../widgets/deferred.tsx'
import { IconButton } from '../widgets/icon-button.tsx'
import { lazyPart } from '../widgets/lazy-part.tsx'
import { Problem } from '../widgets/problem.tsx'
import { setUnsent, useUnsentChats } from './open-chats.ts'

const WaitList = lazyPart(() => import('./wait-list.tsx'))

const line = 'flex items-center gap-2 px-4 text-sm text-muted-foreground'

/** What a person should know before typing. */
export function Notices({ onOpen }: { onOpen(chatId: string): void }) {
  const { conversation, config, problem, isReconnecting, waits } = useConversation()
  const unsent = useUnsentChats()
  const faults = useFaults()
  return (
    <>
      {config.indexing && <IndexingProgress {...config.indexing} />}
      {waits.length > 0 && (
        <Deferred fallback={null}>
          <WaitList />
        </Deferred>
      )}
      {isReconnecting && (
        <p role="status" className={line}>
          <LoaderCircle className="size-4 animate-spin" aria-hidden />
          {t('The connection was lost. Reconnecting…')}
        </p>
      )}
      {faults.map(({ filename, error }) => (
        <Problem key={filename} text={`${t('Error in {filename}', { filename })}\n${error}`}>
          <Dismiss onDismiss={() => setFault(filename, undefined)} />
        </Problem>
      ))}
      {unsent.map((chatId) => (
        <Problem key={chatId} text={t('Your message in another chat was not sent.')}>
          <Button size="sm" variant="outline" onClick={() => onOpen(chatId)}>
            {t('Show it')}
          </Button>
          <Dismiss onDismiss={() => setUnsent(chatId, false)} />
        </Problem>
      ))}
      {problem && (
        <Problem text={problem}>
          <Dismiss onDismiss={() => conversation.set({ problem: undefined })} />
        </Problem>
      )}
    </>
  )
}

function Dismiss({ onDismiss }: { onDismiss(): void }) {
  function dismiss() {
    onDismiss()
    focusMessageBox()
  }
  return <IconButton label={t('Dismiss')} icon={X} onClick={dismiss} />
}

function IndexingProgress({ done, total }: { done: number; total: number }) {
  return (
    <label className={`${line} tabular-nums`}>
      <span className="flex-1">
        {total > 0
          ? t('Indexing documents: {done} of {total}', { done, total })
          : t('Indexing documents')}
      </span>
      <progress value={done} max={total || 1} className="progress-bar w-24" />
    </label>
  )
}
