import { Download, Ellipsis, Pencil, Trash2 } from 'lucide-react'
import { lazy, type MouseEvent, useId, useRef, useState } from 'react'
import type { ChatSummary } from '../../../lib/protocol/api.ts'
import { api } from '../api.ts'
import { chatAddress, type Navigation } from '../shell/use-navigation.ts'
import { Deferred } from '../widgets/deferred.tsx'
import { IconButton } from '../widgets/icon-button.tsx'
import { LazyMenu } from '../widgets/lazy-menu.tsx'

const RenameDialog = lazy(() => import('./rename-dialog.tsx'))
const DeleteDialog = lazy(() => import('./delete-dialog.tsx'))

interface ChatRowProps {
  chat: ChatSummary
  navigation: Navigation
  onChange(): void
}

export function ChatRow({ chat, navigation: { conversation, open }, onChange }: ChatRowProps) {
  const [dialog, setDialog] = useState<'rename' | 'delete'>()
  const link = useRef<HTMLAnchorElement>(null)
  const linkId = useId()
  const isOpen = chat.id === conversation.id
  const dialogProps = { chat, returnFocusTo: link, onClose: () => setDialog(undefined) }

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
      if (isOpen) conversation.open()
      throw error
    })
    if (isOpen) open()
    onChange()
  }
  const download = () =>
    conversation.attempt(async () => (await import('./export-chat.ts')).exportChat(chat.id))

  return (
    <li className="group flex items-center rounded-lg hover:bg-accent has-aria-expanded:bg-accent has-aria-[current=page]:bg-accent">
      <a
        ref={link}
        id={linkId}
        href={chatAddress(chat.id)}
        title={chat.title}
        aria-current={isOpen ? 'page' : undefined}
        onClick={follow}
        className="min-w-0 flex-1 truncate rounded-lg px-2.5 py-2 -outline-offset-2"
      >
        <bdi>{chat.title}</bdi>
      </a>
      <LazyMenu
        trigger={
          <IconButton
            label="Chat options"
            icon={Ellipsis}
            aria-describedby={linkId}
            className="opacity-0 group-focus-within:opacity-100 group-hover:opacity-100 aria-expanded:opacity-100 pointer-coarse:opacity-100"
          />
        }
        entries={[
          { label: 'Rename', icon: Pencil, onSelect: () => setDialog('rename') },
          { label: 'Export as Markdown', icon: Download, onSelect: download },
          {
            label: 'Delete',
            icon: Trash2,
            isDestructive: true,
            onSelect: () => setDialog('delete'),
          },
        ]}
      />
      <Deferred fallback={null}>
        {dialog === 'rename' && <RenameDialog {...dialogProps} onRename={rename} />}
        {dialog === 'delete' && <DeleteDialog {...dialogProps} onDelete={remove} />}
      </Deferred>
    </li>
  )
}
