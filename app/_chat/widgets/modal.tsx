import { type ReactNode, useState } from 'react'
import {
  Dialog,
  DialogContent,
  DialogDescription,
  DialogHeader,
  DialogTitle,
} from '../../../components/ui/dialog.tsx'
import { t } from '../text/text.ts'

interface ModalProps {
  title: string
  detail: string
  onClose(): void
  children: ReactNode
}

/** A dialog that is open while it is mounted, and gives the focus back to where it was. */
export function Modal({ title, detail, onClose, children }: ModalProps) {
  const [opener] = useState(document.activeElement)
  function giveFocusBack() {
    const isLost = document.activeElement === document.body
    if (isLost && opener instanceof HTMLElement) opener.focus()
  }
  return (
    <Dialog open onOpenChange={onClose}>
      <DialogContent
        closeLabel={t('Close')}
        onCloseAutoFocus={giveFocusBack}
        className="grid-cols-1 sm:max-w-md"
      >
        <DialogHeader className="wrap-anywhere">
          <DialogTitle>{title}</DialogTitle>
          <DialogDescription>{detail}</DialogDescription>
        </DialogHeader>
        {children}
      </DialogContent>
    </Dialog>
  )
}
