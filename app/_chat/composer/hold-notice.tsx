import { TriangleAlert } from 'lucide-react'
import { Button } from '../../../components/ui/button.tsx'
import { useConversation } from '../chat-context.tsx'
import { openQuestions } from '../conversation/questions.ts'
import { plural, t } from '../text/text.ts'
import { isUnread } from './attachment.ts'
import { focusMessageBox } from './message-box.ts'
import { readTypedReply } from './typed-reply.ts'
import { useDraft } from './use-draft.ts'

/** Says why the message was not sent, and lets the person decide. */
export function HoldNotice({ hold }: { hold: 'file' | 'question' }) {
  const { conversation, isBusy } = useConversation()
  const [draft, { text, attachments }] = useDraft((state) => state)
  const isAboutFile = hold === 'file'
  const typed = readTypedReply(openQuestions(conversation.chat.messages), text)
  const choose = (action: () => void) => () => {
    action()
    focusMessageBox()
  }
  return (
    <div className="mx-3 mt-3 flex flex-wrap items-center gap-2 rounded-xl bg-muted p-2 ps-3 text-sm">
      <TriangleAlert className="size-4 shrink-0 text-warning" aria-hidden />
      <p role="alert" className="min-w-48 flex-1">
        {isAboutFile
          ? plural(
              attachments.filter(isUnread).length,
              'Not sent yet: a file could not be read, so the answer would not use it.',
              'Not sent yet: {count} files could not be read, so the answer would not use them.',
            )
          : t('Not sent yet: a question above waits for your answer. A new message cancels it.')}
      </p>
      {!isAboutFile && typed?.reply && (
        <Button
          type="button"
          size="sm"
          disabled={isBusy}
          onClick={choose(() => draft.sendAsReply())}
        >
          {t('Use as the answer')}
        </Button>
      )}
      <Button type="button" size="sm" variant="outline" onClick={choose(() => draft.submit(hold))}>
        {isAboutFile ? t('Send anyway') : t('Cancel the question and send')}
      </Button>
    </div>
  )
}
