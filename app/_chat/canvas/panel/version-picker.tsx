import { ChevronLeftIcon, ChevronRightIcon } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Version } from '../versions.ts'
import { StepButton } from './step-button.tsx'

interface VersionPickerProps {
  version: Version
  history: Version[]
  onSelect: (version: Version) => void
}

export function VersionPicker({
  version,
  history,
  onSelect,
}: VersionPickerProps): ReactElement | null {
  if (history.length < 2) return null
  const stepTo = (other: Version | undefined) => ({
    possible: other !== undefined,
    onStep: () => other && onSelect(other),
  })

  return (
    <div role="group" aria-label="Versions" className="flex items-center">
      <StepButton
        icon={ChevronLeftIcon}
        label="Previous version"
        {...stepTo(history[version.number - 2])}
      />
      <span
        aria-live="polite"
        className="text-xs whitespace-nowrap text-muted-foreground tabular-nums"
      >
        <span className="@max-md:sr-only">Version </span>
        {version.number} of {history.length}
      </span>
      <StepButton
        icon={ChevronRightIcon}
        label="Next version"
        {...stepTo(history[version.number])}
      />
    </div>
  )
}
