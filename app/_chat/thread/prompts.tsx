import { CornerDownRight } from 'lucide-react'
import { useConversation } from '../chat-context.tsx'
import { focusMessageBox } from '../composer/message-box.ts'

/** Questions that are asked with one click. */
export function Prompts({ label, questions }: { label: string; questions: string[] }) {
  const { conversation, isBusy } = useConversation()
  if (questions.length === 0) return null

  function ask(text: string) {
    void conversation.attempt(() => conversation.send([{ type: 'text', text }]))
    focusMessageBox()
  }

  return (
    <ul aria-label={label} className="animate-appear text-sm">
      {questions.map((question, index) => (
        <li key={index}>
          <button
            type="button"
            dir="auto"
            disabled={isBusy}
            onClick={() => ask(question)}
            className="group flex w-full gap-2.5 rounded-lg px-2.5 py-2 text-start wrap-anywhere text-muted-foreground -outline-offset-2 transition-colors hover:bg-muted hover:text-foreground"
          >
            <CornerDownRight
              className="mt-0.5 size-4 shrink-0 group-hover:text-primary rtl:-scale-x-100"
              aria-hidden
            />
            {question}
          </button>
        </li>
      ))}
    </ul>
  )
}
