import type { LucideIcon } from 'lucide-react'
import { type FocusEvent, type ReactElement, useId, useRef } from 'react'
import {
  DropdownMenu,
  DropdownMenuCheckboxItem,
  DropdownMenuContent,
  DropdownMenuItem,
  DropdownMenuTrigger,
} from '../../../components/ui/dropdown-menu.tsx'

export interface MenuEntry {
  label: string
  description?: string
  icon?: LucideIcon
  /** Set on every entry of a menu that picks one of them. */
  isChosen?: boolean
  isDestructive?: boolean
  onSelect(): void
}

export interface MenuProps {
  trigger: ReactElement
  entries: MenuEntry[]
}

/** Opens as soon as it is mounted: see `LazyMenu`. */
export default function Menu({ trigger, entries }: MenuProps) {
  const id = useId()
  // An action may move the focus, so it waits until the menu has handed the focus back.
  const action = useRef<() => void>(undefined)
  function runAction() {
    if (action.current) queueMicrotask(action.current)
    action.current = undefined
  }

  // The key press that opened it came before it was mounted, so Radix would focus no entry.
  const isOpening = useRef(true)
  function focusFirstEntry({ currentTarget }: FocusEvent<HTMLElement>) {
    if (!isOpening.current) return
    isOpening.current = false
    currentTarget.querySelector<HTMLElement>('[role^=menuitem]')?.focus()
  }

  return (
    <DropdownMenu defaultOpen modal={false}>
      <DropdownMenuTrigger asChild>{trigger}</DropdownMenuTrigger>
      <DropdownMenuContent
        align="start"
        onFocus={focusFirstEntry}
        onCloseAutoFocus={runAction}
        className="max-w-[min(24rem,100vw-1rem)]"
      >
        {entries.map(({ label, description, icon: Icon, isChosen, ...entry }, index) =>
          isChosen === undefined ? (
            <DropdownMenuItem
              key={index}
              variant={entry.isDestructive ? 'destructive' : 'default'}
              onSelect={() => (action.current = entry.onSelect)}
            >
              {Icon && <Icon aria-hidden />}
              {label}
            </DropdownMenuItem>
          ) : (
            <DropdownMenuCheckboxItem
              key={index}
              role="menuitemradio"
              aria-label={label}
              aria-describedby={`${id}-${index}`}
              checked={isChosen}
              onSelect={entry.onSelect}
            >
              <span className="min-w-0 px-0.5 wrap-anywhere">
                <span className="block font-medium">{label}</span>
                <span id={`${id}-${index}`} className="block text-xs text-muted-foreground">
                  {description}
                </span>
              </span>
            </DropdownMenuCheckboxItem>
          ),
        )}
      </DropdownMenuContent>
    </DropdownMenu>
  )
}
