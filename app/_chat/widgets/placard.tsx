import type { LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'

interface PlacardProps {
  icon?: LucideIcon
  title: string
  detail?: string
  children?: ReactNode
}

/** Fills the space where a chat would be, and says why there is none. */
export function Placard({ icon: Icon, title, detail, children }: PlacardProps) {
  return (
    <div className="m-auto flex w-full max-w-sm flex-col items-center p-6 text-center">
      {Icon && (
        <span className="mb-4 grid size-11 place-items-center rounded-xl bg-muted text-muted-foreground">
          <Icon className="size-5" aria-hidden />
        </span>
      )}
      <h2 className="text-lg font-semibold tracking-tight">{title}</h2>
      <p className="mt-1 mb-5 text-sm text-balance wrap-anywhere text-muted-foreground">{detail}</p>
      {children}
    </div>
  )
}
