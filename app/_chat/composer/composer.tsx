import { type ClipboardEvent, memo, type SyntheticEvent, useEffect } from 'react'
import { useConversation } from '../chat-context.tsx'
import { openQuestions } from '../conversation/questions.ts'
import { t } from '../text/text.ts'
import { Deferred } from '../widgets/deferred.tsx'
import { GrowingTextarea } from '../widgets/growing-textarea.tsx'
import { lazyPart } from '../widgets/lazy-part.tsx'
import { AttachmentList } from './attachment-list.tsx'
import { FileIntake } from './file-intake.tsx'
import { HoldNotice } from './hold-notice.tsx'
import { focusMessageBox, messageBoxId } from './message-box.ts'
import { SendButton } from './send-button.tsx'
import { useDraft } from './use-draft.ts'
import { WorkflowPicker } from './workflow-picker.tsx'

const IndexPicker = lazyPart(() => import('./index-picker.tsx'))

export const Composer = memo(function Composer() {
  const { conversation, config, isBusy } = useConversation()
  const [draft, { text, attachments, hold }] = useDraft((state) => state)
  useEffect(focusMessageBox, [])
  const attach = (files: Iterable<File>) => draft.attach(files, config.uploads.maxBytes)

  function submit(event?: SyntheticEvent) {
    event?.preventDefault()
    draft.submit()
    focusMessageBox()
  }

  function onPaste({ clipboardData }: ClipboardEvent) {
    // Office programs put a picture of the selection beside its text, and the text is what is meant.
    const isRichText = ['text/plain', 'text/html'].every((type) => clipboardData.getData(type))
    if (config.uploads.enabled && !isRichText) attach(clipboardData.files)
  }

  function stop() {
    void conversation.attempt(() => conversation.stop())
    focusMessageBox()
  }

  function status(): string | undefined {
    if (hold === 'queued')
      return isBusy ? t('Will be sent after the answer') : t('Will be sent after the upload')
    const isAsked = text !== '' && !isBusy && openQuestions(conversation.chat.messages).length > 0
    return isAsked && !hold ? t('A question above waits for your answer') : undefined
  }

  return (
    <form
      onSubmit={submit}
      className="rounded-2xl border border-input bg-card shadow-xs transition-colors has-[textarea:focus]:border-primary/70"
    >
      <AttachmentList
        attachments={attachments}
        onRemove={(attachment) => {
          draft.remove(attachment)
          focusMessageBox()
        }}
      />
      {hold && hold !== 'queued' && <HoldNotice hold={hold} />}
      <GrowingTextarea
        id={messageBoxId}
        aria-label={t('Message')}
        placeholder={t('Ask anything')}
        enterKeyHint="send"
        value={text}
        onChange={(event) => draft.write(event.target.value)}
        onPaste={onPaste}
      />
      <div className="flex items-center gap-0.5 p-2">
        {config.uploads.enabled && <FileIntake onFiles={attach} />}
        <WorkflowPicker />
        {config.indexSelector && (
          <Deferred fallback={null}>
            <IndexPicker />
          </Deferred>
        )}
        <span role="status" className="flex-1 px-2 text-end text-xs text-muted-foreground">
          {status()}
        </span>
        <SendButton isBusy={isBusy} canSend={draft.hasContent} onSend={submit} onStop={stop} />
      </div>
    </form>
  )
})
