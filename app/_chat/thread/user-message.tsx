import { Pencil } from 'lucide-react'
import { memo, type SubmitEvent } from 'react'
import { Button } from '../../../components/ui/button.tsx'
import { isRecord } from '../../../lib/core/json.ts'
import type { UIMessage } from '../../../lib/protocol/message.ts'
import { isPart } from '../../../lib/protocol/part-types.ts'
import { useConversation } from '../chat-context.tsx'
import type { Draft } from '../composer/draft.ts'
import { focusMessageBox } from '../composer/message-box.ts'
import { useDraft } from '../composer/use-draft.ts'
import { humanResponseOf, textOf } from '../conversation/message-content.ts'
import { PartView } from '../parts/part-view.tsx'
import { useIsReadOnly } from '../share/read-only.ts'
import { t } from '../text/text.ts'
import { CopyButton } from '../widgets/copy-button.tsx'
import { isComposing } from '../widgets/enter-key.ts'
import { GrowingTextarea } from '../widgets/growing-textarea.tsx'
import { IconButton } from '../widgets/icon-button.tsx'
import { BranchSwitcher } from './branch-switcher.tsx'

/** A reply that a component sent as data, in words. */
function describeReply(data: unknown): string {
  if (typeof data === 'string') return data
  if (typeof data === 'boolean') return data ? t('Yes') : t('No')
  if (!isRecord(data)) return JSON.stringify(data ?? null)
  const entries = Object.entries(data)
  if (entries.length === 1) return describeReply(entries[0]?.[1])
  return entries.map(([name, value]) => `${name}: ${describeReply(value)}`).join('\n')
}

/** What a person wrote. It is shown as typed, never as Markdown. */
export const UserMessage = memo(function UserMessage({ message }: { message: UIMessage }) {
  const [draft, edit] = useDraft(({ edits }) => edits[message.id])
  const isReadOnly = useIsReadOnly()
  const reply = humanResponseOf(message)
  const text = textOf(message) || (reply ? describeReply(reply.data) : '')
  const others = message.parts.filter(({ type }) => type !== 'text' && type !== reply?.type)
  const branches = message.metadata?.branches

  return (
    <article
      data-role="user"
      aria-label={t('You')}
      className="group flex flex-col items-end gap-1.5"
    >
      {others.map((part, index) => (
        <PartView key={index} message={message} part={part} />
      ))}
      {edit?.isOpen && !isReadOnly ? (
        <Editor message={message} text={edit.text} draft={draft} />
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
              <CopyButton label={t('Copy')} text={() => text} />
              {!reply && !isReadOnly && (
                <IconButton
                  label={t('Edit')}
                  icon={Pencil}
                  onClick={() =>
                    draft.setEdit(message.id, { ...edit, text: edit?.text ?? text, isOpen: true })
                  }
                />
              )}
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
  text: string
  draft: Draft
}

/** A new wording is kept until it is sent. Cancel only puts it away. */
function Editor({ message, text, draft }: EditorProps) {
  const { conversation, isBusy } = useConversation()
  const canSave = !isBusy && text.trim() !== ''
  const isChanged = text.trim() !== textOf(message).trim()

  function close({ keepText = false } = {}) {
    draft.setEdit(message.id, keepText ? { text, isOpen: false } : undefined)
    focusMessageBox()
  }
  function submit(event: SubmitEvent) {
    event.preventDefault()
    if (!canSave) return
    const files = message.parts.filter((part) => part.type === 'file' || isPart(part, 'notice'))
    // The text part may also say which passage of the canvas it is about.
    const earlier = message.parts.find(({ type }) => type === 'text')
    const parts = [...files, { ...earlier, type: 'text', text: text.trim() }]
    void conversation.attempt(() => conversation.edit(message.id, parts).then(() => close()))
  }

  return (
    <form
      onSubmit={submit}
      onKeyDown={(event) =>
        event.key === 'Escape' && !isComposing(event) && close({ keepText: isChanged })
      }
      className="mb-2 w-full rounded-2xl border border-primary/70 bg-card"
    >
      <GrowingTextarea
        aria-label={t('Edit your question')}
        autoFocus
        value={text}
        onFocus={({ target }) => target.setSelectionRange(text.length, text.length)}
        onChange={(event) => draft.setEdit(message.id, { text: event.target.value, isOpen: true })}
      />
      <div className="flex justify-end gap-2 p-2">
        <Button
          type="button"
          size="sm"
          variant="ghost"
          onClick={() => close({ keepText: isChanged })}
        >
          {t('Cancel')}
        </Button>
        <Button size="sm" disabled={!canSave}>
          {t('Ask again')}
        </Button>
      </div>
    </form>
  )
}
