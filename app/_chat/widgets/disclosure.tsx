import { ChevronRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'

interface DisclosureProps {
  summary: ReactNode
  /** Rendered only while open. */
  children: ReactNode
}

/** One quiet line that opens to show more. */
export function Disclosure({ summary, children }: DisclosureProps) {
  const [isOpen, setOpen] = useState(false)
  return (
    <div data-line className="text-sm">
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
        className="flex min-h-7 max-w-full items-center gap-2 rounded-md text-start text-muted-foreground transition-colors hover:text-foreground"
      >
        {summary}
        <ChevronRight
          className={`size-3.5 shrink-0 ${isOpen ? 'rotate-90' : 'rtl:rotate-180'}`}
          aria-hidden
        />
      </button>
      {isOpen && <div className="mt-1.5 animate-appear">{children}</div>}
    </div>
  )
}
