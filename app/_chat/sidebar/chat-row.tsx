import { Download, Ellipsis, Pencil, Trash2 } from 'lucide-react'
import { type MouseEvent, useId, useRef, useState } from 'react'
import type { ChatSummary } from '../../../lib/protocol/api.ts'
import { api, unreachable } from '../api.ts'
import { chatAddress, type Navigation } from '../shell/use-navigation.ts'
import { t } from '../text/text.ts'
import { Deferred } from '../widgets/deferred.tsx'
import { IconButton } from '../widgets/icon-button.tsx'
import { LazyMenu } from '../widgets/lazy-menu.tsx'
import { lazyPart } from '../widgets/lazy-part.tsx'

const RenameDialog = lazyPart(() => import('./rename-dialog.tsx'))
const DeleteDialog = lazyPart(() => import('./delete-dialog.tsx'))

interface ChatRowProps {
  chat: ChatSummary
  navigation: Navigation
  onChange(): void
}

/** What takes the focus from a deleted chat: the next one, the one before, or "New chat". */
function successorOf(link: HTMLElement | null): HTMLElement | undefined {
  const sidebar = link?.closest('nav')
  const links = [...(sidebar?.querySelectorAll<HTMLElement>('a[data-chat]') ?? [])]
  const index = links.findIndex((each) => each === link)
  return links[index + 1] ?? links[index - 1] ?? sidebar?.querySelector('button') ?? undefined
}

export function ChatRow({ chat, navigation: { conversation, open }, onChange }: ChatRowProps) {
  const [dialog, setDialog] = useState<'rename' | 'delete'>()
  const link = useRef<HTMLAnchorElement>(null)
  const linkId = useId()
  const isOpen = chat.id === conversation.id
  const successor = useRef<HTMLElement>(undefined)
  const dialogProps = {
    chat,
    onClose: () => setDialog(undefined),
    returnFocus: () => (successor.current ?? link.current)?.focus(),
  }

  function follow(event: MouseEvent) {
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return
    event.preventDefault()
    open(chat.id)
  }
  async function rename(title: string) {
    await api.changeChat(chat.id, { title })
    if (isOpen) conversation.set({ title })
    onChange()
  }
  async function remove() {
    if (isOpen) conversation.close()
    await api.deleteChat(chat.id).catch((error: unknown) => {
      if (isOpen) void conversation.refresh()
      throw error
    })
    successor.current = successorOf(link.current)
    if (isOpen) open()
    onChange()
  }
  const download = () =>
    conversation.attempt(async () => {
      const { exportChat } = await import('../export/export-chat.ts').catch(() =>
        Promise.reject(unreachable()),
      )
      await exportChat(chat.id)
    })

  return (
    <li className="group flex items-center rounded-lg hover:bg-accent has-aria-expanded:bg-accent has-aria-[current=page]:bg-accent">
      <a
        ref={link}
        id={linkId}
        data-chat
        href={chatAddress(chat.id)}
        title={chat.title}
        aria-current={isOpen ? 'page' : undefined}
        onClick={follow}
        className="min-w-0 flex-1 rounded-lg px-2.5 py-2 -outline-offset-2"
      >
        <bdi className="own-line">{chat.title}</bdi>
      </a>
      <LazyMenu
        trigger={
          <IconButton
            label={t('Chat options')}
            icon={Ellipsis}
            aria-describedby={linkId}
            className="opacity-0 group-focus-within:opacity-100 group-hover:opacity-100 aria-expanded:opacity-100 pointer-coarse:opacity-100"
          />
        }
        entries={[
          { label: t('Rename'), icon: Pencil, onSelect: () => setDialog('rename') },
          { label: t('Export as Markdown'), icon: Download, onSelect: download },
          {
            label: t('Delete'),
            icon: Trash2,
            isDestructive: true,
            onSelect: () => setDialog('delete'),
          },
        ]}
      />
      {dialog && (
        <Deferred
          fallback={null}
          onFailure={() => {
            setDialog(undefined)
            void conversation.attempt(() => Promise.reject(unreachable()))
          }}
        >
          {dialog === 'rename' && <RenameDialog {...dialogProps} onRename={rename} />}
          {dialog === 'delete' && <DeleteDialog {...dialogProps} onDelete={remove} />}
        </Deferred>
      )}
    </li>
  )
}
