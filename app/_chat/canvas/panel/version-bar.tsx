import type { ReactElement } from 'react'
import { Button } from '@/components/ui/button.tsx'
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
  const newest = history.at(-1) ?? version
  const { base, failure, saving } = editing
  const goTo = (other: Version) => () => {
    select(other)
    focus()
  }

  if (base?.id === version.id) return <DraftBar {...props} />
  if (base) {
    return (
      <Notice message={`You have an unsaved edit of version ${base.number}.`}>
        <Button size="sm" onClick={goTo(base)}>
          Back to your edit
        </Button>
      </Notice>
    )
  }
  if (version.id === newest.id) return null
  return (
    <Notice
      alert={failure !== undefined}
      message={failure ? `Not restored. ${failure}` : 'This is an earlier version.'}
    >
      <Button size="sm" variant="outline" onClick={goTo(newest)}>
        Go to latest
      </Button>
      <Button
        size="sm"
        aria-disabled={saving}
        onClick={() => void editing.restore().then((restored) => restored && focus())}
      >
        Restore
      </Button>
    </Notice>
  )
}

function DraftBar({ version, history, editing, onDone }: VersionBarProps): ReactElement {
  const { draft, failure, saving } = editing
  const newest = history.at(-1) ?? version
  const changed = draft?.text !== draft?.baseText

  function message(): string {
    if (failure) return `Not saved. ${failure}`
    if (newest.text !== draft?.baseText) {
      return `Version ${newest.number} is newer than the text you began with. Saving keeps both.`
    }
    return changed ? 'Unsaved changes' : 'Editing'
  }

  function discard(): void {
    editing.discard()
    onDone()
  }

  return (
    <Notice alert={failure !== undefined} message={message()}>
      <Button size="sm" variant="outline" disabled={saving} onClick={discard}>
        {changed ? 'Discard' : 'Cancel'}
      </Button>
      <Button
        size="sm"
        disabled={!changed}
        aria-disabled={saving}
        onClick={() => void editing.save().then((saved) => saved && onDone())}
      >
        {saving ? 'Saving…' : 'Save'}
      </Button>
    </Notice>
  )
}
