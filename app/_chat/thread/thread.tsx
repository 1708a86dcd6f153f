import { useDeferredValue, useMemo } from 'react'
import { useChatContext, useConversation } from '../chat-context.tsx'
import { AnswerFailure } from './answer-actions.tsx'
import { Answer } from './answer.tsx'
import { Question } from './question.tsx'
import { Scroller } from './scroller.tsx'
import { shownMessages } from './shown-messages.ts'
import { Working } from './working.tsx'

/** A long chat paints its end first, and the rest when the browser has time. */
const firstPainted = 20

export function Thread() {
  const { messages } = useChatContext()
  const { isBusy } = useConversation()
  const shown = useMemo(() => shownMessages(messages), [messages])
  const count = useDeferredValue(Infinity, firstPainted)
  const last = messages.at(-1)
  const turn = isBusy ? messages.findLast(({ role }) => role === 'user')?.id : undefined

  return (
    <Scroller turn={turn}>
      <div
        role="log"
        aria-label="Conversation"
        aria-busy={isBusy}
        className="chat-column flex flex-col gap-3 pt-4 pb-6"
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
        {last?.role === 'user' && (isBusy ? <Working /> : <AnswerFailure message={last} />)}
      </div>
    </Scroller>
  )
}
