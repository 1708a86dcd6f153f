import type { LucideIcon } from 'lucide-react'
import type { ReactElement } from 'react'
import { IconButton } from '../../widgets/icon-button.tsx'

interface StepButtonProps {
  label: string
  icon: LucideIcon
  possible: boolean
  onStep: () => void
}

/** Moves one step along a range. A truly disabled button would drop the focus at either end. */
export function StepButton({ possible, onStep, ...button }: StepButtonProps): ReactElement {
  return (
    <IconButton
      {...button}
      aria-disabled={!possible}
      onClick={possible ? onStep : undefined}
      className="size-7 aria-disabled:pointer-events-none aria-disabled:opacity-40 rtl:-scale-x-100"
    />
  )
}
