import { type SubmitEvent, useId } from 'react'
import { Button } from '../../../components/ui/button.tsx'
import { isRecord } from '../../../lib/core/json.ts'
import type { AskedQuestion } from '../../../lib/protocol/record.ts'
import { useConversation } from '../chat-context.tsx'
import { focusMessageBox } from '../composer/message-box.ts'
import { replyTo } from '../conversation/questions.ts'
import { useKept } from '../kept.ts'
import { t } from '../text/text.ts'
import { DataView } from '../widgets/data-view.tsx'
import { Problem } from '../widgets/problem.tsx'
import { useAction } from '../widgets/use-action.ts'
import { FieldInput, optionLabel } from './field-input.tsx'
import { type Field, fieldsOf, toReply, valueOf } from './fields.ts'
import { labelOf } from './label-of.ts'

export interface QuestionFormProps {
  question: AskedQuestion
  /** Of the part that asks it. */
  data?: unknown
}

/** The words of a question, if its data has any, and whatever else the data holds. */
function readQuestion(data: unknown): { wording?: string; rest?: unknown } {
  if (typeof data === 'string') return { wording: data }
  if (!isRecord(data)) return { rest: data ?? undefined }
  const key = ['question', 'prompt', 'message', 'title'].find(
    (key) => typeof data[key] === 'string',
  )
  const others = Object.entries(data).filter(([name]) => name !== key)
  const rest = others.length > 0 ? Object.fromEntries(others) : undefined
  return { wording: key && String(data[key]), rest }
}

/** The schema's default, or the only value that it allows. */
function initialText({ kind, schema, options, isRequired }: Field): string {
  const value =
    schema.default ??
    (isRequired && kind === 'choice' && options?.length === 1 ? options[0] : undefined)
  if (value === undefined) return ''
  if (kind === 'text') return String(value)
  return kind === 'lines' ? [value].flat().join('\n') : JSON.stringify(value)
}

/** A form for the reply, built from the question's schema. */
export default function QuestionForm({ question, data }: QuestionFormProps) {
  const { conversation, isBusy } = useConversation()
  const fields = fieldsOf(question.schema)
  const [texts = fields.map(initialText), setTexts] = useKept<string[]>(`reply.${question.id}`)
  const { run, problem } = useAction()
  const id = useId()
  const { wording, rest } = readQuestion(data)
  const [first] = fields
  const yesOrNo = fields.length === 1 && first?.kind === 'boolean' ? first : undefined

  function send(values: [Field, unknown][]) {
    void run(async () => {
      await conversation.send([replyTo(question, toReply(values) ?? null)])
      setTexts(undefined)
      focusMessageBox()
    })
  }
  function submit(event: SubmitEvent) {
    event.preventDefault()
    send(fields.map((field, index) => [field, valueOf(field, texts[index] ?? '')]))
  }

  return (
    <form
      aria-labelledby={id}
      onSubmit={submit}
      className="grid gap-3 rounded-xl border bg-card p-4 text-sm"
    >
      <p id={id} dir="auto" className="font-medium wrap-anywhere whitespace-pre-line">
        {wording ?? t('The workflow needs your answer.')}
      </p>
      {rest !== undefined && <DataView value={rest} />}
      {yesOrNo ? (
        <p dir="auto" className="text-muted-foreground empty:hidden">
          {String(yesOrNo.schema.description ?? yesOrNo.path.map(labelOf).join(' › '))}
        </p>
      ) : (
        fields.map((field, index) => (
          <FieldInput
            key={index}
            field={field}
            text={texts[index] ?? ''}
            onChange={(text) => setTexts(texts.with(index, text))}
          />
        ))
      )}
      {problem && <Problem text={problem} />}
      <div className="flex gap-2">
        {yesOrNo ? (
          [true, false].map((value) => (
            <Button
              key={String(value)}
              type="button"
              size="sm"
              variant={value ? 'default' : 'outline'}
              disabled={isBusy}
              onClick={() => send([[yesOrNo, value]])}
            >
              {optionLabel(value)}
            </Button>
          ))
        ) : (
          <Button size="sm" disabled={isBusy}>
            {t('Answer')}
          </Button>
        )}
      </div>
    </form>
  )
}
