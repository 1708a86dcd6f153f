import { ChevronDown, type LucideIcon } from 'lucide-react'
import { t } from '../text/text.ts'
import { LazyMenu } from '../widgets/lazy-menu.tsx'
import type { MenuEntry } from '../widgets/menu.tsx'

interface PickerProps {
  label: string
  value: string
  icon: LucideIcon
  entries: MenuEntry[]
}

/** A setting for the next message, shown by its present value. */
export function Picker({ label, value, icon: Icon, entries }: PickerProps) {
  const trigger = (
    <button
      type="button"
      aria-label={t('{label}: {value}', { label, value })}
      className="flex h-8 min-w-0 items-center gap-1.5 rounded-lg px-2 text-sm text-muted-foreground -outline-offset-2 transition-colors hover:bg-accent hover:text-foreground aria-expanded:bg-accent"
    >
      <Icon className="size-4 shrink-0" aria-hidden />
      <bdi className="truncate">{value}</bdi>
      <ChevronDown className="size-3.5 shrink-0" aria-hidden />
    </button>
  )
  return <LazyMenu trigger={trigger} entries={entries} />
}
