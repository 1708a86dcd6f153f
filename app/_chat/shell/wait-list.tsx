import { CircleAlert, Hourglass } from 'lucide-react'
import { useId } from 'react'
import { Button } from '../../../components/ui/button.tsx'
import type { ChatWait } from '../../../lib/protocol/waiting.ts'
import { api } from '../api.ts'
import { useConversation } from '../chat-context.tsx'
import { focusMessageBox } from '../composer/message-box.ts'
import { t } from '../text/text.ts'
import { describeWait } from './wait-text.ts'

/** What the chat's runs wait for. It stays by the message box, however much is said meanwhile. */
export default function WaitList() {
  const { waits } = useConversation()
  const runIds = [...new Set(waits.map(({ runId }) => runId))]
  return (
    <ul
      aria-label={t('Waiting')}
      className="max-h-40 divide-y overflow-y-auto rounded-xl border bg-sidebar text-sm"
    >
      {runIds.map((runId) => (
        <WaitingRun
          key={runId}
          runId={runId}
          waits={waits.filter((wait) => wait.runId === runId)}
        />
      ))}
    </ul>
  )
}

function WaitingRun({ runId, waits }: { runId: string; waits: ChatWait[] }) {
  const { conversation } = useConversation()
  const id = useId()
  const Icon = waits[0]?.kind === 'stranded' ? CircleAlert : Hourglass

  async function cancel() {
    await api.cancelRun(runId)
    focusMessageBox()
    await conversation.refresh()
  }

  return (
    <li className="flex items-center gap-2.5 py-1.5 ps-3.5 pe-1.5">
      <Icon className="size-4 shrink-0 text-muted-foreground" aria-hidden />
      <div id={id} className="min-w-0 flex-1 wrap-anywhere">
        {waits.map(describeWait).map(({ what, when }, index) => (
          <p key={index} className="flex flex-wrap gap-x-2">
            <bdi>{what}</bdi>
            <span className="text-muted-foreground">{when}</span>
          </p>
        ))}
      </div>
      <Button
        size="sm"
        variant="ghost"
        aria-describedby={id}
        onClick={() => conversation.attempt(cancel)}
      >
        {t('Cancel')}
      </Button>
    </li>
  )
}
