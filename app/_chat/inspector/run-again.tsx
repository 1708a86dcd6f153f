import { RotateCcw } from 'lucide-react'
import { useState } from 'react'
import { Button } from '../../../components/ui/button.tsx'
import { Textarea } from '../../../components/ui/textarea.tsx'
import { messageOf } from '../../../lib/core/error.ts'
import type { StepInput } from '../../../lib/protocol/waiting.ts'
import { request, requestJson } from '../api.ts'
import { useConversation } from '../chat-context.tsx'
import { t } from '../text/text.ts'
import { Problem } from '../widgets/problem.tsx'
import { useAction } from '../widgets/use-action.ts'

/** Continues a run from just before a step, as a new branch, with the workflow as it is now. */
export function RunAgain({ runId, stepId }: { runId: string; stepId: string }) {
  const { conversation, isBusy } = useConversation()
  const { run, isPending, problem } = useAction()
  // Most steps get one event, whose data is shown without the list around it.
  const [edit, setEdit] = useState<{ text: string; isSingle: boolean }>()
  const path = `/api/dev/runs/${encodeURIComponent(runId)}/steps/${encodeURIComponent(stepId)}`

  async function loadInput() {
    const { input } = await requestJson<StepInput>(path)
    if (!input) throw new Error(t("This step's input cannot be edited."))
    const isSingle = input.length === 1
    setEdit({ text: JSON.stringify(isSingle ? input[0] : input, null, 2), isSingle })
  }

  async function runAgain() {
    const given = edit && parse(edit.text)
    await request(path, { method: 'POST', json: { input: edit?.isSingle ? [given] : given } })
    await conversation.refresh()
  }

  return (
    <>
      {edit && (
        <Textarea
          aria-label={t("The step's input, as JSON")}
          dir="ltr"
          autoFocus
          spellCheck={false}
          value={edit.text}
          onChange={(event) => setEdit({ ...edit, text: event.target.value })}
          className="max-h-64 font-mono text-xs"
        />
      )}
      {problem && <Problem text={problem} />}
      <div className="flex flex-wrap gap-2">
        <Button
          size="sm"
          variant="outline"
          disabled={isBusy || isPending}
          onClick={() => run(runAgain)}
        >
          <RotateCcw aria-hidden />
          {t('Run again from here')}
        </Button>
        {!edit && (
          <Button size="sm" variant="ghost" disabled={isPending} onClick={() => run(loadInput)}>
            {t('Edit the input')}
          </Button>
        )}
      </div>
    </>
  )
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch (error) {
    throw new Error(t('This is not valid JSON: {reason}', { reason: messageOf(error) }))
  }
}
