import { type ComponentProps, useState } from 'react'
import { Button } from '../../../components/ui/button.tsx'
import { t } from '../text/text.ts'

interface ConfirmButtonProps extends ComponentProps<typeof Button> {
  /** Such as "Discard your changes?". Without one, the button acts at once. */
  question?: string
  onConfirm(): void
}

/** A button that throws away what was typed, and so asks first, in its own place. */
export function ConfirmButton({ question, onConfirm, children, ...button }: ConfirmButtonProps) {
  const [state, setState] = useState<'fresh' | 'asking' | 'declined'>('fresh')
  if (state !== 'asking' || !question) {
    return (
      <Button
        type="button"
        autoFocus={state === 'declined'}
        {...button}
        onClick={() => (question ? setState('asking') : onConfirm())}
      >
        {children}
      </Button>
    )
  }
  return (
    <span role="group" aria-label={question} className="flex flex-wrap items-center gap-2 text-sm">
      {question}
      <Button
        type="button"
        size={button.size}
        variant="destructive"
        onClick={({ detail }) => {
          // The second half of a double click lands here.
          if (detail > 1) return
          setState('fresh')
          onConfirm()
        }}
      >
        {children}
      </Button>
      <Button
        type="button"
        size={button.size}
        variant="outline"
        autoFocus
        onClick={() => setState('declined')}
      >
        {t('Keep editing')}
      </Button>
    </span>
  )
}
