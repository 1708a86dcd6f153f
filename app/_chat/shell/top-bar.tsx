import { PanelLeft, SquarePen } from 'lucide-react'
import { useConversation } from '../chat-context.tsx'
import { LayoutSection } from '../custom-components/index.ts'
import { Brand } from '../page-frame/brand.tsx'
import { ShareButton } from '../share/share-button.tsx'
import { t } from '../text/text.ts'
import { IconButton } from '../widgets/icon-button.tsx'
import { WorkflowEditorButton } from '../workflow-editor/index.ts'
import type { SidebarState } from './use-sidebar.ts'

export function TopBar({ sidebar, onNewChat }: { sidebar: SidebarState; onNewChat(): void }) {
  const { config } = useConversation()
  return (
    <header className="flex min-h-14 shrink-0 items-center gap-2 px-3">
      <IconButton
        label={sidebar.isOpen ? t('Hide sidebar') : t('Show sidebar')}
        icon={PanelLeft}
        className="rtl:-scale-x-100"
        onClick={() => sidebar.setOpen(!sidebar.isOpen)}
      />
      <div className="min-w-0 flex-1">
        <LayoutSection name="header" fallback={<Brand as="h1" />} />
      </div>
      {config.devMode && <WorkflowEditorButton />}
      <ShareButton />
      {!sidebar.isOpen && <IconButton label={t('New chat')} icon={SquarePen} onClick={onNewChat} />}
    </header>
  )
}
