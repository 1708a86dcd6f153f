import { ChevronLeftIcon, ChevronRightIcon } from 'lucide-react'
import type { ReactElement } from 'react'
import { currentLocale, t } from '../../text/text.ts'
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
  const place = { number: version.number, count: history.length }
  const stepTo = (other: Version | undefined) => ({
    possible: other !== undefined,
    onStep: () => other && onSelect(other),
  })

  return (
    <div role="group" aria-label={t('Versions')} className="flex items-center">
      <StepButton
        icon={ChevronLeftIcon}
        label={t('Previous version')}
        {...stepTo(history[version.number - 2])}
      />
      <span
        aria-live="polite"
        className="text-xs whitespace-nowrap text-muted-foreground tabular-nums"
      >
        <span className="@max-md:sr-only">{t('Version {number} of {count}', place)}</span>
        <span aria-hidden className="@md:hidden">
          {Object.values(place)
            .map((each) => each.toLocaleString(currentLocale()))
            .join('/')}
        </span>
      </span>
      <StepButton
        icon={ChevronRightIcon}
        label={t('Next version')}
        {...stepTo(history[version.number])}
      />
    </div>
  )
}
