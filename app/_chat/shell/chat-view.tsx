import { CloudOff, MessageSquareOff } from 'lucide-react'
import { Button } from '../../../components/ui/button.tsx'
import { Skeleton } from '../../../components/ui/skeleton.tsx'
import { useChatContext, useConversation } from '../chat-context.tsx'
import { Composer } from '../composer/composer.tsx'
import { draftOf } from '../composer/draft.ts'
import { useDraft } from '../composer/use-draft.ts'
import { LayoutSection } from '../custom-components/index.ts'
import { t } from '../text/text.ts'
import { Thread } from '../thread/thread.tsx'
import { Placard } from '../widgets/placard.tsx'
import { Notices } from './notices.tsx'
import { conversationFor } from './open-chats.ts'
import { Greeting, Starters } from './welcome.tsx'

/** The conversation and its message box, which stands in the middle until something is asked. */
export function ChatView({ onOpen }: { onOpen(chatId?: string): void }) {
  const { conversation, phase, title, problem } = useConversation()
  const isEmpty = useChatContext().messages.length === 0 && (phase === 'new' || phase === 'open')
  const [draft, hasText] = useDraft(({ text }) => text !== '')

  function startOver() {
    draft.handTo(draftOf(conversationFor()))
    onOpen()
  }
  const notFound = phase === 'missing' && (
    <Placard
      icon={MessageSquareOff}
      title={t('Chat not found')}
      detail={t('It was deleted, or it belongs to someone else.')}
    >
      <Button variant="outline" onClick={startOver}>
        {hasText ? t('Move my message to a new chat') : t('Start over')}
      </Button>
    </Placard>
  )
  // A chat that is deleted while it is open keeps its box, in which someone may be typing.
  if (notFound && title === undefined && !hasText) return notFound
  if (phase === 'failed') {
    return (
      <Placard icon={CloudOff} title={t('This chat could not be loaded')} detail={problem}>
        <Button variant="outline" onClick={() => conversation.refresh()}>
          {t('Try again')}
        </Button>
      </Placard>
    )
  }
  return (
    <div className={`@container flex min-h-0 flex-1 flex-col ${isEmpty ? 'overflow-y-auto' : ''}`}>
      {notFound || (phase === 'loading' ? <ThreadSkeleton /> : isEmpty ? <Greeting /> : <Thread />)}
      <div className="chat-column space-y-2">
        <Notices onOpen={onOpen} />
        <Composer />
      </div>
      {isEmpty && <Starters />}
      <footer className="chat-column min-h-4 shrink-0 py-2">
        <LayoutSection name="footer" />
      </footer>
    </div>
  )
}

function ThreadSkeleton() {
  return (
    <div
      role="status"
      aria-label={t('Loading the chat')}
      className="chat-column flex-1 space-y-3 pt-6"
    >
      <Skeleton className="ms-auto mb-8 h-11 w-2/5 rounded-2xl" />
      <Skeleton className="h-4 w-11/12" />
      <Skeleton className="h-4 w-full" />
      <Skeleton className="h-4 w-3/5" />
    </div>
  )
}
