'use client'

import { CloudOff, Link2Off } from 'lucide-react'
import { useState } from 'react'
import { Button } from '../../../components/ui/button.tsx'
import type { SharedChat } from '../../../lib/protocol/people.ts'
import { basePath, RequestError, requestJson } from '../api.ts'
import { CanvasLayout, CanvasProvider } from '../canvas/index.ts'
import { ChatProvider, useConversation } from '../chat-context.tsx'
import { CustomComponentsProvider } from '../custom-components/index.ts'
import { Brand } from '../page-frame/brand.tsx'
import { useSession } from '../session/session.ts'
import { ChatSources } from '../sources/cited-sources.tsx'
import { formatTime } from '../text/format.ts'
import { t } from '../text/text.ts'
import { Thread } from '../thread/thread.tsx'
import { Placard } from '../widgets/placard.tsx'
import { Problem } from '../widgets/problem.tsx'
import { useRequest } from '../widgets/use-request.ts'
import { ReadOnlyContext } from './read-only.ts'
import { SharedConversation } from './shared-conversation.ts'

/** Null if the link does not work for this person. */
function loadSharedChat(): Promise<SharedChat | null> {
  const token = location.pathname.split('/').at(-1)
  return requestJson<SharedChat>(`/api/shares/${token}`).catch((error: unknown) => {
    if (error instanceof RequestError && error.status === 404) return null
    throw error
  })
}

export function SharedChatPage() {
  const { config } = useSession()
  const { value: chat, problem, reload } = useRequest(loadSharedChat)
  return (
    <main aria-busy={chat === undefined && !problem} className="flex h-dvh overflow-clip">
      <title>{`${chat?.title ?? t('Shared chat')} · ${config.title}`}</title>
      {chat && <Shared chat={chat} />}
      {chat === null && (
        <Placard
          icon={Link2Off}
          title={t('This link does not work')}
          detail={t('It was revoked, or the chat draws on something that you may not open.')}
        >
          <OwnChatsLink />
        </Placard>
      )}
      {chat === undefined && problem && (
        <Placard icon={CloudOff} title={t('This chat could not be loaded')} detail={problem}>
          <Button variant="outline" onClick={reload}>
            {t('Try again')}
          </Button>
        </Placard>
      )}
    </main>
  )
}

function Shared({ chat }: { chat: SharedChat }) {
  const { config } = useSession()
  const [conversation] = useState(() => new SharedConversation(chat.messages))
  return (
    <ReadOnlyContext value>
      <ChatProvider conversation={conversation} config={config}>
        <ChatSources>
          <CanvasProvider>
            <CustomComponentsProvider>
              <CanvasLayout>
                <SharedView chat={chat} />
              </CanvasLayout>
            </CustomComponentsProvider>
          </CanvasProvider>
        </ChatSources>
      </ChatProvider>
    </ReadOnlyContext>
  )
}

function SharedView({ chat: { title, sharedAt } }: { chat: SharedChat }) {
  const { problem } = useConversation()
  return (
    <div className="@container flex min-h-0 flex-1 flex-col">
      <div className="flex h-14 shrink-0 items-center justify-between gap-4 px-4">
        <Brand as="span" />
        <OwnChatsLink />
      </div>
      <div className="border-b pb-3">
        <div className="chat-column space-y-1">
          <h1 className="line-clamp-2 text-lg font-semibold tracking-tight wrap-anywhere">
            <bdi>{title}</bdi>
          </h1>
          <p className="text-xs text-muted-foreground">
            {t('Read-only. Shared {time}.', { time: formatTime(sharedAt) })}
          </p>
          {problem && <Problem text={problem} />}
        </div>
      </div>
      <Thread />
    </div>
  )
}

function OwnChatsLink() {
  return (
    <Button asChild variant="outline" size="sm">
      <a href={basePath || '/'}>{t('Go to your chats')}</a>
    </Button>
  )
}
