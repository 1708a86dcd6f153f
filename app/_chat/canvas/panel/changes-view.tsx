import { type ReactElement, useState } from 'react'
import { DiffView } from '../../editor/index.ts'
import { t } from '../../text/text.ts'
import { useThrottled } from '../use-throttled.ts'
import { isFinished, type Version } from '../versions.ts'
import { EmptyState } from './notice.tsx'

interface ChangesViewProps {
  version: Version
  history: Version[]
  /** The unsaved text, which is compared in place of the version's. */
  draft?: string
}

export function ChangesView({ version, history, draft }: ChangesViewProps): ReactElement {
  const [chosenId, setChosenId] = useState<string>()
  const others = history.filter(({ id }) => draft !== undefined || id !== version.id)
  const previous = history.slice(0, version.number - 1).findLast(isFinished)
  const usual = draft === undefined ? (previous ?? others[0]) : others.at(-1)
  const other = others.find(({ id }) => id === chosenId) ?? usual ?? version
  const before = useThrottled(other.text, other.writing)
  const after = useThrottled(draft ?? version.text, version.writing)

  return (
    <div className="flex h-full flex-col">
      <label className="flex shrink-0 items-center gap-2 border-b px-4 py-2 text-xs text-muted-foreground">
        {draft === undefined
          ? t('Version {number} compared with', { number: version.number })
          : t('Your edit compared with')}
        <select
          value={other.id}
          onChange={(event) => setChosenId(event.target.value)}
          className="h-7 rounded-md border bg-background px-1.5 text-foreground outline-ring focus-visible:outline-2"
        >
          {others.map(({ id, number }) => (
            <option key={id} value={id}>
              {t('version {number}', { number })}
            </option>
          ))}
        </select>
      </label>
      <div className="min-h-0 flex-1">
        {before === after ? (
          <EmptyState title={t('No changes')} detail={t('The two have the same text.')} />
        ) : (
          <DiffView
            before={before}
            after={after}
            language={version.language}
            label={t('Changes to {title}', { title: version.title })}
          />
        )}
      </div>
    </div>
  )
}
