import { Pencil } from 'lucide-react'
import { memo, type SubmitEvent, useState } from 'react'
import { Button } from '../../../components/ui/button.tsx'
import { isRecord } from '../../../lib/core/json.ts'
import type { UIMessage } from '../../../lib/protocol/message.ts'
import { useConversation } from '../chat-context.tsx'
import { focusMessageBox } from '../composer/message-box.ts'
import { humanResponseOf, textOf } from '../conversation/message-content.ts'
import { PartView } from '../parts/part-view.tsx'
import { CopyButton } from '../widgets/copy-button.tsx'
import { isComposing } from '../widgets/enter-key.ts'
import { GrowingTextarea } from '../widgets/growing-textarea.tsx'
import { IconButton } from '../widgets/icon-button.tsx'
import { BranchSwitcher } from './branch-switcher.tsx'

/** A reply that a component sent as data, in words. */
function describeReply(data: unknown): string {
  if (typeof data === 'string') return data
  if (typeof data === 'boolean') return data ? 'Yes' : 'No'
  if (!isRecord(data)) return JSON.stringify(data ?? null)
  const entries = Object.entries(data)
  if (entries.length === 1) return describeReply(entries[0]?.[1])
  return entries.map(([name, value]) => `${name}: ${describeReply(value)}`).join('\n')
}

/** What a person wrote. It is shown as typed, never as Markdown. */
export const Question = memo(function Question({ message }: { message: UIMessage }) {
  const [draft, setDraft] = useState<string>()
  const reply = humanResponseOf(message)
  const text = textOf(message) || (reply ? describeReply(reply.data) : '')
  const others = message.parts.filter(({ type }) => type !== 'text' && type !== reply?.type)
  const branches = message.metadata?.branches

  return (
    <article data-role="user" aria-label="You" className="group flex flex-col items-end gap-1.5">
      {others.map((part, index) => (
        <PartView key={index} message={message} part={part} />
      ))}
      {draft !== undefined ? (
        <Editor message={message} draft={draft} onChange={setDraft} />
      ) : (
        <>
          <p
            dir="auto"
            className="max-w-[85%] rounded-2xl bg-muted px-4 py-2.5 wrap-anywhere whitespace-pre-wrap empty:hidden"
          >
            {text}
          </p>
          <div className="-mt-1 flex">
            <div className="flex opacity-0 transition-opacity group-focus-within:opacity-100 group-hover:opacity-100 pointer-coarse:opacity-100">
              <CopyButton label="Copy" text={() => text} />
              {!reply && <IconButton label="Edit" icon={Pencil} onClick={() => setDraft(text)} />}
            </div>
            {branches && <BranchSwitcher id={message.id} branches={branches} />}
          </div>
        </>
      )}
    </article>
  )
})

interface EditorProps {
  message: UIMessage
  draft: string
  onChange(draft: string | undefined): void
}

function Editor({ message, draft, onChange }: EditorProps) {
  const { conversation, isBusy } = useConversation()
  const canSave = !isBusy && draft.trim() !== ''

  function close() {
    onChange(undefined)
    focusMessageBox()
  }
  function submit(event: SubmitEvent) {
    event.preventDefault()
    if (!canSave) return
    const files = message.parts.filter(({ type }) => type === 'file')
    const parts = [...files, { type: 'text', text: draft.trim() }]
    void conversation.attempt(() => conversation.edit(message.id, parts).then(close))
  }

  return (
    <form
      onSubmit={submit}
      onKeyDown={(event) => event.key === 'Escape' && !isComposing(event) && close()}
      className="mb-2 w-full rounded-2xl border border-primary/70 bg-card"
    >
      <GrowingTextarea
        aria-label="Edit your question"
        autoFocus
        value={draft}
        onFocus={({ target }) => target.setSelectionRange(draft.length, draft.length)}
        onChange={(event) => onChange(event.target.value)}
      />
      <div className="flex justify-end gap-2 p-2">
        <Button type="button" size="sm" variant="ghost" onClick={close}>
          Cancel
        </Button>
        <Button size="sm" disabled={!canSave}>
          Ask again
        </Button>
      </div>
    </form>
  )
}
