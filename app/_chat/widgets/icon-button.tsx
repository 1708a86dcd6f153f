import type { LucideIcon } from 'lucide-react'
import type { ComponentProps } from 'react'
import { cn } from '../../../lib/utils.ts'

interface IconButtonProps extends ComponentProps<'button'> {
  label: string
  icon: LucideIcon
}

/** A quiet button. A long chat holds thousands, so the browser draws its tooltip. */
export function IconButton({ label, icon: Icon, className, ...props }: IconButtonProps) {
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      className={cn(
        'inline-grid size-8 shrink-0 place-items-center rounded-lg text-muted-foreground -outline-offset-2 transition-colors enabled:hover:bg-accent enabled:hover:text-foreground disabled:opacity-40 aria-expanded:text-foreground',
        className,
      )}
      {...props}
    >
      <Icon className="size-4" aria-hidden />
    </button>
  )
}
