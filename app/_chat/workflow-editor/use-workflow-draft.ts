import { useEffect, useState } from 'react'
import { codeOf, messageOf } from '../../../lib/core/error.ts'
import type { CodeProblem, WorkflowFile } from '../../../lib/protocol/components.ts'
import { withLineBreaksOf } from '../editor/line-breaks.ts'
import { keep, kept } from '../kept.ts'
import { readWorkflowFile, saveWorkflowFile } from './workflow-file.ts'

export interface Draft {
  /** The file as it was when the edit began. */
  file: WorkflowFile
  text: string
}

export type Outcome =
  | { kind: 'saving' | 'saved' | 'conflict' }
  | { kind: 'problems'; problems: CodeProblem[]; onDisk: boolean }
  | { kind: 'failed'; message: string }

export interface WorkflowDraft {
  draft: Draft | undefined
  outcome: Outcome | undefined
  isChanged: boolean
  edit(text: string): void
  save(options?: { overwrite: boolean }): Promise<void>
  /** Drops the edit and reads the file again. */
  revert(): void
}

/** Closing the editor, opening another chat or a reload keeps an edit that is not saved yet. */
const unsaved = () => kept<Draft>('workflow')

function keepIfChanged(draft: Draft | undefined): void {
  keep('workflow', draft && differs(draft) ? draft : undefined)
  if (unsaved()) addEventListener('beforeunload', warnBeforeLeaving)
  else removeEventListener('beforeunload', warnBeforeLeaving)
}

function warnBeforeLeaving(event: BeforeUnloadEvent): void {
  event.preventDefault()
}

function differs({ file, text }: Draft): boolean {
  return withLineBreaksOf(file.content, text) !== file.content
}

export function useWorkflowDraft(): WorkflowDraft {
  const [draft, setDraft] = useState(unsaved)
  const [outcome, setOutcome] = useState<Outcome>()
  useEffect(() => keepIfChanged(draft), [draft])

  const isLoaded = draft !== undefined
  useEffect(() => {
    if (isLoaded) return
    readWorkflowFile().then(
      (file) => {
        setDraft({ file, text: file.content })
        if (file.problems.length > 0)
          setOutcome({ kind: 'problems', problems: file.problems, onDisk: true })
      },
      (error: unknown) => setOutcome({ kind: 'failed', message: messageOf(error) }),
    )
  }, [isLoaded])

  async function save({ overwrite } = { overwrite: false }): Promise<void> {
    if (!draft || outcome?.kind === 'saving') return
    setOutcome({ kind: 'saving' })
    try {
      const content = withLineBreaksOf(draft.file.content, draft.text)
      const result = await saveWorkflowFile(
        content,
        overwrite ? undefined : draft.file.last_modified,
      )
      if (Array.isArray(result))
        return setOutcome({ kind: 'problems', problems: result, onDisk: false })
      // The editor may have been closed, or typed in, since the save began.
      const typed = unsaved()
      keepIfChanged(typed && { ...typed, file: result })
      setDraft((latest) => latest && { ...latest, file: result })
      setOutcome({ kind: 'saved' })
    } catch (error) {
      const isConflict = codeOf(error) === 'file_changed'
      setOutcome(isConflict ? { kind: 'conflict' } : { kind: 'failed', message: messageOf(error) })
    }
  }

  return {
    draft,
    outcome,
    isChanged: draft !== undefined && differs(draft),
    edit: (text) => setDraft((latest) => latest && { ...latest, text }),
    save,
    revert() {
      setDraft(undefined)
      setOutcome(undefined)
    },
  }
}
