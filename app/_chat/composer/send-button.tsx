import { ArrowUp, Square } from 'lucide-react'
import { type MouseEvent, useEffect, useState } from 'react'
import { Button } from '../../../components/ui/button.tsx'
import { t } from '../text/text.ts'

/** Not every browser counts the taps of a double tap. */
const doubleClickMs = 400

interface SendButtonProps {
  isBusy: boolean
  canSend: boolean
  onSend(): void
  onStop(): void
}

/** Send and Stop share a place, so the second half of a double click must reach neither. */
export function SendButton({ isBusy, canSend, onSend, onStop }: SendButtonProps) {
  const [isResting, setResting] = useState(false)
  useEffect(() => {
    if (!isResting) return
    const timer = setTimeout(() => setResting(false), doubleClickMs)
    return () => clearTimeout(timer)
  }, [isResting])

  function onClick({ detail }: MouseEvent) {
    if (isResting || detail > 1) return
    setResting(true)
    if (isBusy) onStop()
    else onSend()
  }

  return (
    <Button
      type="button"
      size="icon-sm"
      aria-label={isBusy ? t('Stop') : t('Send')}
      aria-disabled={isResting || undefined}
      disabled={!isBusy && !canSend}
      onClick={onClick}
      className="rounded-full disabled:bg-accent disabled:text-muted-foreground disabled:opacity-100"
    >
      {isBusy ? <Square className="size-3 fill-current" aria-hidden /> : <ArrowUp aria-hidden />}
    </Button>
  )
}
