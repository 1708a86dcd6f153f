import { XIcon } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { IconButton } from '../../widgets/icon-button.tsx'
import { useCanvas } from '../canvas-context.ts'

interface PanelHeaderProps {
  leading: ReactNode
  title: string
  subtitle: string
  /** Buttons, which come before "Close". */
  children?: ReactNode
}

export function PanelHeader({
  leading,
  title,
  subtitle,
  children,
}: PanelHeaderProps): ReactElement {
  const { close } = useCanvas()
  return (
    <div className="flex h-14 shrink-0 items-center gap-0.5 border-b px-3">
      <span className="me-2 flex size-8 shrink-0 items-center justify-center rounded-lg bg-muted text-muted-foreground">
        {leading}
      </span>
      <div className="min-w-0 flex-1">
        <h2 className="truncate text-sm font-medium" title={title}>
          <bdi>{title}</bdi>
        </h2>
        <p className="truncate text-xs text-muted-foreground">{subtitle}</p>
      </div>
      {children}
      <IconButton icon={XIcon} label="Close" onClick={close} />
    </div>
  )
}
