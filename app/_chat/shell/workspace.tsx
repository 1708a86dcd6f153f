import type { PageConfig } from '../../../lib/protocol/page-config.ts'
import { CanvasLayout, CanvasProvider } from '../canvas/index.ts'
import { ChatProvider } from '../chat-context.tsx'
import { messageBoxId } from '../composer/message-box.ts'
import { CustomComponentsProvider } from '../custom-components/index.ts'
import { Sidebar } from '../sidebar/sidebar.tsx'
import { ChatSources } from '../sources/cited-sources.tsx'
import { t } from '../text/text.ts'
import { Deferred } from '../widgets/deferred.tsx'
import { lazyPart } from '../widgets/lazy-part.tsx'
import { ChatView } from './chat-view.tsx'
import { TopBar } from './top-bar.tsx'
import { useNavigation } from './use-navigation.ts'
import { useSidebar } from './use-sidebar.ts'

const Drawer = lazyPart(() => import('../sidebar/drawer.tsx'))

/** The list of chats beside the open one. */
export function Workspace({ config }: { config: PageConfig }) {
  const navigation = useNavigation()
  const sidebar = useSidebar()
  const { conversation, title } = navigation
  const close = () => sidebar.setOpen(false)

  function open(chatId?: string) {
    navigation.open(chatId)
    if (sidebar.isDrawer) close()
  }
  const chats = sidebar.isOpen && <Sidebar navigation={{ ...navigation, open }} />

  return (
    <div className="flex h-dvh overflow-clip">
      <title>{title ? `${title} · ${config.title}` : config.title}</title>
      <button
        type="button"
        onClick={() => document.getElementById(messageBoxId)?.focus()}
        className="fixed start-3 top-3 z-50 rounded-lg border bg-popover px-3 py-2 text-sm font-medium shadow-lg not-focus:-translate-y-24"
      >
        {t('Skip to the chat')}
      </button>
      {chats && sidebar.isDrawer ? (
        <Deferred fallback={null} onFailure={close}>
          <Drawer onClose={close}>{chats}</Drawer>
        </Deferred>
      ) : (
        chats
      )}
      <main className="flex min-w-0 flex-1">
        <ChatProvider key={conversation.id} conversation={conversation} config={config}>
          <ChatSources>
            <CanvasProvider>
              <CustomComponentsProvider>
                <CanvasLayout>
                  <TopBar sidebar={sidebar} onNewChat={() => open()} />
                  <ChatView onOpen={open} />
                </CanvasLayout>
              </CustomComponentsProvider>
            </CanvasProvider>
          </ChatSources>
        </ChatProvider>
      </main>
    </div>
  )
}
