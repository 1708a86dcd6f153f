import { XIcon } from 'lucide-react'
import { type ReactElement, type SubmitEvent, useState } from 'react'
import { Button } from '@/components/ui/button.tsx'
import { Input } from '@/components/ui/input.tsx'
import type { Passage } from '@/lib/compiler/preview/selection.ts'
import { textWithSelection } from '@/lib/protocol/artifact.ts'
import { useChatContext, useConversation } from '../../chat-context.tsx'
import { useKept } from '../../kept.ts'
import { t } from '../../text/text.ts'
import { isComposing } from '../../widgets/enter-key.ts'
import { IconButton } from '../../widgets/icon-button.tsx'
import { useCanvas } from '../canvas-context.ts'
import type { Version } from '../versions.ts'

interface AskBarProps {
  version: Version
  selected?: Passage
  onDone(): void
}

const longestQuote = 500

/** Words that any workflow understands, though it knows nothing of selections. */
function messageFor(title: string, passage: string, wish: string): string {
  const ends = [passage.slice(0, longestQuote / 2), passage.slice(-longestQuote / 2)]
  const quote = passage.length > longestQuote ? ends.join(' … ') : passage
  const lead = t('In “{title}”, change this passage:', { title })
  return `${lead}\n${quote.trim().replace(/^/gm, '> ')}\n\n${wish}`
}

/** Asks the workflow to change the selected passage. */
export function AskBar({ version, selected, onDone }: AskBarProps): ReactElement | null {
  const { chatId, sendMessage } = useChatContext()
  const { isBusy } = useConversation()
  const { focus } = useCanvas()
  const [form, setForm] = useKept<{ passage: Passage; wish: string }>(
    `canvas-ask:${chatId}:${version.key}`,
  )
  const [isRefused, setRefused] = useState(false)
  const passage = selected ?? form?.passage
  if (!passage) return null

  function close(): void {
    setForm(undefined)
    setRefused(false)
    onDone()
    focus()
  }

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault()
    if (!passage || !form?.wish.trim() || isBusy) return
    const text = messageFor(version.title, passage.text, form.wish.trim())
    const part = textWithSelection(text, { artifact_id: version.key, ...passage })
    if (await sendMessage({ parts: [part] })) close()
    else setRefused(true)
  }

  return (
    <form
      aria-label={t('Ask for a change')}
      onSubmit={submit}
      onKeyDown={(event) => {
        if (event.key !== 'Escape' || isComposing(event) || form?.wish) return
        event.preventDefault()
        close()
      }}
      className="flex shrink-0 flex-wrap items-center gap-2 border-t bg-muted/50 px-4 py-2 text-sm"
    >
      <q dir="auto" className="min-w-0 flex-1 truncate text-muted-foreground">
        {passage.text.slice(0, longestQuote)}
      </q>
      {form ? (
        <div className="flex basis-full items-center gap-2">
          <Input
            autoFocus={selected !== undefined}
            dir="auto"
            aria-label={t('What should change?')}
            placeholder={t('What should change?')}
            value={form.wish}
            onChange={({ target }) => setForm({ passage, wish: target.value })}
            className="bg-background"
          />
          <Button size="sm" disabled={isBusy || !form.wish.trim()}>
            {t('Ask')}
          </Button>
          <IconButton icon={XIcon} label={t('Cancel')} onClick={close} />
        </div>
      ) : (
        <Button type="button" size="sm" onClick={() => setForm({ passage, wish: '' })}>
          {t('Ask for a change')}
        </Button>
      )}
      {isRefused && (
        <p role="alert" className="basis-full text-destructive">
          {t('The request was not sent. The chat says why.')}
        </p>
      )}
    </form>
  )
}
