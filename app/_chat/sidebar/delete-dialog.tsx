import { t } from '../text/text.ts'
import { ChatDialog, type ChatDialogProps } from './chat-dialog.tsx'

interface DeleteDialogProps extends ChatDialogProps {
  onDelete(): Promise<void>
}

export default function DeleteDialog({ onDelete, ...dialog }: DeleteDialogProps) {
  return (
    <ChatDialog
      {...dialog}
      title={t('Delete chat?')}
      verb={t('Delete')}
      variant="destructive"
      action={onDelete}
    >
      <p className="text-sm wrap-anywhere text-muted-foreground">
        <bdi className="block font-medium text-foreground">{dialog.chat.title}</bdi>
        {t('The chat and the files attached to it will be deleted for good.')}
      </p>
    </ChatDialog>
  )
}
