import { type SubmitEvent, useId, useState } from 'react'
import { Button } from '../../../components/ui/button.tsx'
import { Textarea } from '../../../components/ui/textarea.tsx'
import { isRecord } from '../../../lib/core/json.ts'
import type { AskedQuestion } from '../../../lib/protocol/record.ts'
import { useConversation } from '../chat-context.tsx'
import { focusMessageBox } from '../composer/message-box.ts'
import { replyTo } from '../conversation/questions.ts'
import { DataView } from '../widgets/data-view.tsx'
import { submitOnEnter } from '../widgets/enter-key.ts'
import { Problem } from '../widgets/problem.tsx'
import { useAction } from '../widgets/use-action.ts'
import { parseLoosely } from './approval-arguments.ts'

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

/** Takes the answer to a question that has no component of its own. */
export function QuestionCard({ question, data }: { question: AskedQuestion; data?: unknown }) {
  const { conversation, isBusy } = useConversation()
  const [text, setText] = useState('')
  const { run, problem } = useAction()
  const id = useId()
  const { wording = 'The workflow needs your answer.', rest } = readQuestion(data)

  function submit(event: SubmitEvent) {
    event.preventDefault()
    const reply = replyTo(question, parseLoosely(text.trim()))
    void run(() => conversation.send([reply]).then(focusMessageBox))
  }

  return (
    <form
      aria-labelledby={id}
      onSubmit={submit}
      className="grid gap-3 rounded-xl border bg-card p-4 text-sm"
    >
      <p id={id} dir="auto" className="font-medium wrap-anywhere whitespace-pre-line">
        {wording}
      </p>
      {rest !== undefined && <DataView value={rest} />}
      <Textarea
        aria-label="Your answer"
        placeholder="Your answer, as text or JSON"
        dir="auto"
        required
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={submitOnEnter}
        className="min-h-9 resize-none"
      />
      {problem && <Problem text={problem} />}
      <Button size="sm" disabled={isBusy} className="justify-self-start">
        Answer
      </Button>
    </form>
  )
}
