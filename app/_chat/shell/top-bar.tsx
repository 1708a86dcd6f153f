import { PanelLeft, SquarePen } from 'lucide-react'
import { useConversation } from '../chat-context.tsx'
import { LayoutSection } from '../custom/index.ts'
import { WorkflowEditorButton } from '../dev/index.ts'
import { IconButton } from '../widgets/icon-button.tsx'
import type { SidebarState } from './use-sidebar.ts'

export function TopBar({ sidebar, onNewChat }: { sidebar: SidebarState; onNewChat(): void }) {
  const { config } = useConversation()
  const title = <h1 className="truncate text-sm font-semibold">{config.title}</h1>
  return (
    <header className="flex min-h-14 shrink-0 items-center gap-2 px-3">
      <IconButton
        label={sidebar.isOpen ? 'Hide sidebar' : 'Show sidebar'}
        icon={PanelLeft}
        onClick={() => sidebar.setOpen(!sidebar.isOpen)}
      />
      <div className="min-w-0 flex-1">
        <LayoutSection name="header" fallback={title} />
      </div>
      {config.devMode && <WorkflowEditorButton />}
      {!sidebar.isOpen && <IconButton label="New chat" icon={SquarePen} onClick={onNewChat} />}
    </header>
  )
}
