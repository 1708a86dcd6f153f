import { FileUp, Paperclip } from 'lucide-react'
import { useRef } from 'react'
import { createPortal } from 'react-dom'
import { t } from '../text/text.ts'
import { IconButton } from '../widgets/icon-button.tsx'
import { Placard } from '../widgets/placard.tsx'
import { useFileDrop } from '../widgets/use-file-drop.ts'

interface FileIntakeProps {
  onFiles(files: Iterable<File>): void
}

/** The button that picks files. While it is shown, files can also be dropped anywhere. */
export function FileIntake({ onFiles }: FileIntakeProps) {
  const input = useRef<HTMLInputElement>(null)
  const isDragging = useFileDrop(({ files }) => onFiles(files)) !== undefined
  return (
    <>
      <IconButton
        label={t('Attach files')}
        icon={Paperclip}
        onClick={() => input.current?.click()}
      />
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          onFiles(currentTarget.files ?? [])
          currentTarget.value = ''
        }}
      />
      {isDragging &&
        createPortal(
          <div className="pointer-events-none fixed inset-3 z-50 flex animate-appear rounded-2xl border-2 border-dashed border-primary bg-background/95">
            <Placard
              icon={FileUp}
              title={t('Drop files here')}
              detail={t('You can ask about them at once.')}
            />
          </div>,
          document.body,
        )}
    </>
  )
}
