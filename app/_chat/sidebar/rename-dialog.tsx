import { useState } from 'react'
import { Input } from '../../../components/ui/input.tsx'
import { t } from '../text/text.ts'
import { ChatDialog, type ChatDialogProps } from './chat-dialog.tsx'

interface RenameDialogProps extends ChatDialogProps {
  onRename(title: string): Promise<void>
}

export default function RenameDialog({ onRename, ...dialog }: RenameDialogProps) {
  const [title, setTitle] = useState(dialog.chat.title)
  return (
    <ChatDialog
      {...dialog}
      title={t('Rename chat')}
      verb={t('Rename')}
      action={() => onRename(title.trim())}
    >
      <Input
        aria-label={t('Title')}
        dir="auto"
        required
        pattern=".*\S.*"
        maxLength={200}
        value={title}
        onChange={(event) => setTitle(event.target.value)}
      />
    </ChatDialog>
  )
}
