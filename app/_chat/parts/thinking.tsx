import { Brain } from 'lucide-react'
import { t } from '../text/text.ts'
import { Disclosure } from '../widgets/disclosure.tsx'

/** A model's reasoning, closed until someone asks for it. It is shown as plain text. */
export function Thinking({ text, isGoing }: { text: string; isGoing: boolean }) {
  const summary = (
    <>
      <Brain
        className={`size-4 shrink-0 ${isGoing ? 'animate-pulse text-primary' : ''}`}
        aria-hidden
      />
      <span className="font-medium">{t('Thinking')}</span>
    </>
  )
  return (
    <Disclosure summary={summary}>
      <p
        dir="auto"
        className="ms-2 border-s ps-4 wrap-anywhere whitespace-pre-wrap text-muted-foreground"
      >
        {text.trim()}
      </p>
    </Disclosure>
  )
}
