import { ArrowUp, Square } from 'lucide-react'
import { type ClipboardEvent, memo, type SubmitEvent, useEffect } from 'react'
import { Button } from '../../../components/ui/button.tsx'
import { useConversation } from '../chat-context.tsx'
import { GrowingTextarea } from '../widgets/growing-textarea.tsx'
import { AttachmentList } from './attachment-list.tsx'
import { FileIntake } from './file-intake.tsx'
import { IndexPicker } from './index-picker.tsx'
import { focusMessageBox, messageBoxId } from './message-box.ts'
import { useDraft } from './use-draft.ts'
import { WorkflowPicker } from './workflow-picker.tsx'

export const Composer = memo(function Composer() {
  const { conversation, config, isBusy } = useConversation()
  const { text, write, files, hasContent, isQueued, submit } = useDraft()
  useEffect(focusMessageBox, [])

  function onSubmit(event: SubmitEvent) {
    event.preventDefault()
    submit()
    focusMessageBox()
  }

  function onPaste({ clipboardData }: ClipboardEvent) {
    // Office programs put a picture of the selection beside its text, and the text is what is meant.
    const isRichText = ['text/plain', 'text/html'].every((type) => clipboardData.getData(type))
    if (config.uploads.enabled && !isRichText) files.add(clipboardData.files)
  }

  function stop() {
    void conversation.attempt(() => conversation.stop())
    focusMessageBox()
  }

  return (
    <form
      onSubmit={onSubmit}
      className="rounded-2xl border border-input bg-card shadow-xs transition-colors has-[textarea:focus]:border-primary/70"
    >
      <AttachmentList attachments={files.attachments} onRemove={files.remove} />
      <GrowingTextarea
        id={messageBoxId}
        aria-label="Message"
        placeholder="Ask anything"
        enterKeyHint="send"
        value={text}
        onChange={(event) => write(event.target.value)}
        onPaste={onPaste}
      />
      <div className="flex items-center gap-0.5 p-2">
        {config.uploads.enabled && <FileIntake onFiles={files.add} />}
        <WorkflowPicker />
        {config.indexSelector && <IndexPicker />}
        <span role="status" className="flex-1 px-2 text-end text-xs text-muted-foreground">
          {isQueued && `Will be sent after the ${isBusy ? 'answer' : 'upload'}`}
        </span>
        {isBusy ? (
          <Button key="stop" {...roundButton} type="button" aria-label="Stop" onClick={stop}>
            <Square className="size-3 fill-current" aria-hidden />
          </Button>
        ) : (
          <Button key="send" {...roundButton} aria-label="Send" disabled={!hasContent}>
            <ArrowUp aria-hidden />
          </Button>
        )}
      </div>
    </form>
  )
})

const roundButton = {
  size: 'icon-sm',
  className: 'rounded-full disabled:bg-accent disabled:text-muted-foreground disabled:opacity-100',
} as const
