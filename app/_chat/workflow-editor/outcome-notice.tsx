import { TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from '../../../components/ui/button.tsx'
import type { CodeProblem } from '../../../lib/protocol/components.ts'
import { t } from '../text/text.ts'
import type { WorkflowDraft } from './use-workflow-draft.ts'

export interface Position {
  line: number
  column: number
}

interface OutcomeNoticeProps {
  workflow: WorkflowDraft
  onShow(position: Position): void
}

/** Says why the file was not read or saved. */
export function OutcomeNotice({ workflow, onShow }: OutcomeNoticeProps) {
  const { draft, outcome, save, revert } = workflow
  switch (outcome?.kind) {
    case 'failed':
      return <Notice title={outcome.message} />
    case 'conflict':
      return (
        <Notice title={t('The file has changed on disk since you opened it.')}>
          <div className="mt-2 flex flex-wrap gap-2">
            <Button variant="outline" size="sm" onClick={revert}>
              {t('Load the file')}
            </Button>
            <Button variant="outline" size="sm" onClick={() => save({ overwrite: true })}>
              {t('Overwrite it')}
            </Button>
          </div>
        </Notice>
      )
    case 'problems':
      return (
        <Notice
          title={
            outcome.onDisk
              ? t('The code on disk does not load. The old workflow keeps running.')
              : t('Not saved. The old workflow keeps running.')
          }
        >
          <ul className="mt-1 grid gap-1 font-mono text-xs">
            {outcome.problems.map((problem, index) => (
              <li key={index}>
                <Place problem={problem} openFile={draft?.file.file_path} onShow={onShow} />
                {problem.message}
              </li>
            ))}
          </ul>
        </Notice>
      )
    default:
      return null
  }
}

interface PlaceProps extends Pick<OutcomeNoticeProps, 'onShow'> {
  problem: CodeProblem
  openFile: string | undefined
}

function Place({ problem: { file, line, column = 1 }, openFile, onShow }: PlaceProps) {
  if (line === undefined) return null
  if (file !== openFile)
    return <span className="me-2 text-muted-foreground">{`${file}:${line}:${column}`}</span>
  return (
    <button
      type="button"
      className="me-2 text-primary underline underline-offset-2"
      onClick={() => onShow({ line, column })}
    >
      {t('Line {line}, column {column}', { line, column })}
    </button>
  )
}

function Notice({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div
      role="alert"
      className="flex max-h-44 shrink-0 gap-3 overflow-y-auto border-t bg-destructive/5 px-4 py-3 text-sm"
    >
      <TriangleAlert className="mt-0.5 size-4 shrink-0 text-destructive" />
      <div className="min-w-0 wrap-anywhere">
        <p className="font-medium">{title}</p>
        {children}
      </div>
    </div>
  )
}
