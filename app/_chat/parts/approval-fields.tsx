import { Fragment, useId } from 'react'
import { Textarea } from '../../../components/ui/textarea.tsx'
import { useKept } from '../kept.ts'
import { type ArgumentField, toArguments, toFields } from './approval-arguments.ts'

export interface ArgumentEdits {
  fields: ArgumentField[]
  /** Absent while nothing has been changed. */
  editedArgs?: Record<string, unknown>
  edit(name: string, text: string): void
  forget(): void
}

/** A person's changes to a call's arguments, which outlast a reload. `key` names the approval. */
export function useArgumentEdits(key: string, args: unknown): ArgumentEdits {
  const [fields = toFields(args), setFields] = useKept<ArgumentField[]>(`approval.${key}`)
  const edited = toArguments(fields)
  const isEdited = fields.length > 0 && JSON.stringify(edited) !== JSON.stringify(args)
  return {
    fields,
    editedArgs: isEdited ? edited : undefined,
    edit: (name, text) =>
      setFields(fields.map((field) => (field.name === name ? { ...field, text } : field))),
    forget: () => setFields(undefined),
  }
}

export function ApprovalFields({ edits, readOnly }: { edits: ArgumentEdits; readOnly: boolean }) {
  const id = useId()
  return (
    <div className="grid items-start gap-x-4 gap-y-2 empty:hidden @md:grid-cols-[fit-content(10rem)_minmax(0,1fr)]">
      {edits.fields.map(({ name, text, isString }, index) => (
        <Fragment key={name}>
          <label htmlFor={id + index} className="wrap-anywhere text-muted-foreground @md:py-2">
            {name}
          </label>
          <Textarea
            id={id + index}
            dir="auto"
            spellCheck={false}
            readOnly={readOnly}
            value={text}
            onChange={(event) => edits.edit(name, event.target.value)}
            className={`max-h-60 min-h-9 resize-none ${isString ? '' : 'font-mono'}`}
          />
        </Fragment>
      ))}
    </div>
  )
}
