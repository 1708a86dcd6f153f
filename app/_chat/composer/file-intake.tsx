import { FileUp, Paperclip } from 'lucide-react'
import { useEffect, useEffectEvent, useRef, useState } from 'react'
import { createPortal } from 'react-dom'
import { t } from '../text/text.ts'
import { IconButton } from '../widgets/icon-button.tsx'
import { Placard } from '../widgets/placard.tsx'

interface FileIntakeProps {
  onFiles(files: Iterable<File>): void
}

/** The button that picks files. While it is shown, files can also be dropped anywhere. */
export function FileIntake({ onFiles }: FileIntakeProps) {
  const input = useRef<HTMLInputElement>(null)
  const isDragging = useFileDrop(onFiles)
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

function useFileDrop(onFiles: FileIntakeProps['onFiles']): boolean {
  // Every element that the pointer crosses fires its own enter and leave.
  const [depth, setDepth] = useState(0)
  const handle = useEffectEvent((event: DragEvent) => {
    if (!event.dataTransfer?.types.includes('Files')) return
    event.preventDefault()
    if (event.type === 'dragenter') setDepth((count) => count + 1)
    if (event.type === 'dragleave') setDepth((count) => Math.max(0, count - 1))
    if (event.type !== 'drop') return
    setDepth(0)
    onFiles(event.dataTransfer.files)
  })
  useEffect(() => {
    const listening = new AbortController()
    for (const type of ['dragenter', 'dragover', 'dragleave', 'drop'] as const) {
      addEventListener(type, (event) => handle(event), { signal: listening.signal })
    }
    return () => listening.abort()
  }, [])
  return depth > 0
}
