import { Dialog } from 'radix-ui'
import { type ReactNode, useState } from 'react'
import { t } from '../text/text.ts'

/** Holds the sidebar over the chat on a narrow screen. */
export default function Drawer({ onClose, children }: { onClose(): void; children: ReactNode }) {
  const [opener] = useState(document.activeElement)
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-40 animate-appear bg-black/50" />
        <Dialog.Content
          aria-describedby={undefined}
          onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
          className="fixed inset-y-0 start-0 z-40 flex shadow-xl transition-transform outline-none starting:-translate-x-full rtl:starting:translate-x-full"
        >
          <Dialog.Title className="sr-only">{t('Sidebar')}</Dialog.Title>
          {children}
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  )
}
