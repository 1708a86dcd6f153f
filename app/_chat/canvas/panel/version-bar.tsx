import type { ReactElement } from 'react'
import { Button } from '@/components/ui/button.tsx'
import { useIsReadOnly } from '../../share/read-only.ts'
import { t } from '../../text/text.ts'
import { ConfirmButton } from '../../widgets/confirm-button.tsx'
import { useCanvas } from '../canvas-context.ts'
import type { Version } from '../versions.ts'
import { Notice } from './notice.tsx'
import type { Editing } from './use-editing.ts'

interface VersionBarProps {
  version: Version
  history: Version[]
  editing: Editing
  /** Called once a draft is saved or discarded. */
  onDone: () => void
}

/** Says so when the panel shows anything but the newest version, and offers the way on. */
export function VersionBar(props: VersionBarProps): ReactElement | null {
  const { version, history, editing } = props
  const { select, focus } = useCanvas()
  const isReadOnly = useIsReadOnly()
  const latest = history.findLast(({ unfinished }) => !unfinished)
  const { base, failure, saving, mustWait } = editing
  const goTo = (other: Version) => () => {
    select(other)
    focus()
  }

  if (base?.id === version.id) return <DraftBar {...props} />
  if (base) {
    return (
      <Notice message={t('You have an unsaved edit of version {number}.', { number: base.number })}>
        <Button size="sm" onClick={goTo(base)}>
          {t('Back to your edit')}
        </Button>
      </Notice>
    )
  }
  if (version.id === latest?.id) return null

  function message(): string {
    if (failure) return t('Not restored. {reason}', { reason: failure })
    if (!version.unfinished) return t('This is an earlier version.')
    if (!latest) return t('This version is unfinished.')
    const { number } = latest
    return t('This version is unfinished. Changes build on version {number}.', { number })
  }

  return (
    <Notice alert={failure !== undefined} message={message()}>
      {latest && (
        <Button size="sm" variant="outline" onClick={goTo(latest)}>
          {version.unfinished
            ? t('Go to version {number}', { number: latest.number })
            : t('Go to latest')}
        </Button>
      )}
      {!isReadOnly && (
        <Button
          size="sm"
          disabled={mustWait}
          aria-disabled={saving}
          onClick={() => void editing.restore().then((restored) => restored && focus())}
        >
          {version.unfinished ? t('Use it anyway') : t('Restore')}
        </Button>
      )}
    </Notice>
  )
}

function DraftBar({ history, editing, onDone }: VersionBarProps): ReactElement {
  const { draft, failure, saving, mustWait } = editing
  const latest = history.findLast(({ unfinished }) => !unfinished)
  const changed = draft?.text !== draft?.baseText

  function message(): string {
    if (failure) return t('Not saved. {reason}', { reason: failure })
    if (mustWait) return t('You can save once the answer has ended.')
    if (latest && latest.text !== (draft?.newestText ?? draft?.baseText)) {
      const { number } = latest
      return t('Version {number} is newer than your edit. Saving merges the two.', { number })
    }
    return changed ? t('Unsaved changes') : t('Editing')
  }

  function discard(): void {
    editing.discard()
    onDone()
  }

  return (
    <Notice alert={failure !== undefined} message={message()}>
      <ConfirmButton
        size="sm"
        variant="outline"
        disabled={saving}
        question={changed ? t('Discard your changes?') : undefined}
        onConfirm={discard}
      >
        {changed ? t('Discard') : t('Cancel')}
      </ConfirmButton>
      <Button
        size="sm"
        disabled={!changed || mustWait}
        aria-disabled={saving}
        onClick={() => void editing.save().then((saved) => saved && onDone())}
      >
        {saving ? t('Saving…') : t('Save')}
      </Button>
    </Notice>
  )
}
