import { ArrowDown } from 'lucide-react'
import { useDeferredValue, useEffect, useMemo } from 'react'
import { useStickToBottom } from 'use-stick-to-bottom'
import { Button } from '../../../components/ui/button.tsx'
import { useChatContext, useConversation } from '../chat-context.tsx'
import { IconButton } from '../widgets/icon-button.tsx'
import { Problem } from '../widgets/problem.tsx'
import { Answer } from './answer.tsx'
import { Question } from './question.tsx'
import { shownMessages } from './shown-messages.ts'
import { Working } from './working.tsx'

/** A long chat paints its end first, and the rest when the browser has time. */
const firstPainted = 20

export function Thread() {
  const { messages } = useChatContext()
  const { conversation, isBusy } = useConversation()
  const { scrollRef, contentRef, isAtBottom, scrollToBottom } = useStickToBottom({
    initial: 'instant',
    resize: 'instant',
  })
  const shown = useMemo(() => shownMessages(messages), [messages])
  const count = useDeferredValue(Infinity, firstPainted)
  const last = messages.at(-1)
  const isUnanswered = last?.role === 'user'

  const questionId = messages.findLast(({ role }) => role === 'user')?.id
  useEffect(() => {
    if (isBusy) void scrollToBottom('instant')
  }, [isBusy, questionId, scrollToBottom])

  return (
    <div className="relative min-h-0 flex-1">
      <div
        ref={scrollRef}
        className="relative h-full [scrollbar-gutter:stable_both-edges] overflow-y-auto"
      >
        <div
          ref={contentRef}
          role="log"
          aria-label="Conversation"
          aria-busy={isBusy}
          className="chat-column flex flex-col gap-3 pt-4 pb-8"
        >
          {shown
            .slice(-count)
            .map((message, index, all) =>
              message.role === 'user' ? (
                <Question key={message.id} message={message} />
              ) : (
                <Answer
                  key={message.id}
                  message={message}
                  isLast={message.id === last?.id}
                  isLive={isBusy && message.id === last?.id}
                  goesOn={all[index + 1]?.role === 'assistant'}
                />
              ),
            )}
          {isUnanswered && isBusy && <Working />}
          {isUnanswered && !isBusy && (
            <Problem text="This message has no answer.">
              <Button
                size="sm"
                variant="outline"
                onClick={() => conversation.attempt(() => conversation.regenerate(last.id))}
              >
                Retry
              </Button>
            </Problem>
          )}
        </div>
      </div>
      {!isAtBottom && (
        <IconButton
          label="Scroll to the end"
          icon={ArrowDown}
          onClick={() => scrollToBottom('instant')}
          className="absolute inset-x-0 bottom-3 mx-auto animate-appear rounded-full border bg-popover shadow-md"
        />
      )}
    </div>
  )
}
