import { t } from '../text/text.ts'
import { type Attachment, isUploading } from './attachment.ts'

export interface Content {
  text: string
  attachments: Attachment[]
}

/** What is typed in one chat and not known to be sent. It is kept as JSON. */
export interface DraftContent extends Content {
  /** New wordings of earlier questions, by message id. */
  edits: Record<string, { text: string; isOpen: boolean }>
  /** The last message sent from here, until the server is seen to hold it. */
  sent?: Content & { id?: string; isBackInBox?: boolean }
}

export const emptyContent: DraftContent = { text: '', attachments: [], edits: {} }

export function joined(first: Content, second: Content): Content {
  return {
    text: [first.text, second.text].filter(Boolean).join('\n'),
    attachments: [...first.attachments, ...second.attachments],
  }
}

/** Puts a message that seems not to have arrived before whatever has been typed since. */
export function withSentBack(draft: DraftContent): DraftContent {
  const { sent } = draft
  if (!sent || sent.isBackInBox) return draft
  return { ...draft, ...joined(sent, draft), sent: { ...sent, isBackInBox: true } }
}

/** Takes out a message that has arrived after all, unless it has been reworded since. */
export function withoutSent({ sent, ...draft }: DraftContent): DraftContent {
  if (!sent?.isBackInBox || !`${draft.text}\n`.startsWith(sent.text && `${sent.text}\n`))
    return { ...draft, sent: undefined }
  return {
    ...draft,
    text: sent.text ? draft.text.slice(sent.text.length + 1) : draft.text,
    attachments: draft.attachments.filter(
      (file) => !sent.attachments.some(({ key }) => key === file.key),
    ),
    sent: undefined,
  }
}

/** A reload ends what was on its way. */
export function afterReload(draft: DraftContent): DraftContent {
  const problem = t('The upload was interrupted. Attach the file again.')
  const attachments = draft.attachments.map((each) =>
    isUploading(each) ? { ...each, problem } : each,
  )
  return withSentBack({ ...draft, attachments })
}
