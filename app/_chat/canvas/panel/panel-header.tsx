import { XIcon } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { t } from '../../text/text.ts'
import { IconButton } from '../../widgets/icon-button.tsx'
import { useCanvas } from '../canvas-context.ts'

interface PanelHeaderProps {
  icon: ReactNode
  /** A button that stands in the icon's place. */
  back?: ReactNode
  title: string
  subtitle: string
  /** Buttons, which come before "Close". */
  children?: ReactNode
}

export function PanelHeader({
  icon,
  back,
  title,
  subtitle,
  children,
}: PanelHeaderProps): ReactElement {
  const { close } = useCanvas()
  return (
    <div className="flex h-14 shrink-0 items-center gap-0.5 border-b px-3">
      {back ?? (
        <span className="flex size-8 shrink-0 items-center justify-center rounded-lg bg-muted text-muted-foreground @max-sm:hidden">
          {icon}
        </span>
      )}
      <div className="ms-2 min-w-0 flex-1">
        <h2 className="text-sm font-medium" title={title}>
          <bdi className="own-line">{title}</bdi>
        </h2>
        <p className="truncate text-xs text-muted-foreground">{subtitle}</p>
      </div>
      {children}
      <IconButton icon={XIcon} label={t('Close')} onClick={close} />
    </div>
  )
}
