import { useDeferredValue, useMemo } from 'react'
import { useChatContext, useConversation } from '../chat-context.tsx'
import { useIsReadOnly } from '../share/read-only.ts'
import { t } from '../text/text.ts'
import { AnswerFailure } from './answer-actions.tsx'
import { Answer } from './answer.tsx'
import { Scroller } from './scroller.tsx'
import { pausedAnswers, shownMessages } from './shown-messages.ts'
import { UserMessage } from './user-message.tsx'
import { Working } from './working.tsx'

/** A long chat that opens at its end paints that first, and the rest when the browser has time. */
const firstPainted = 20

export function Thread() {
  const { messages } = useChatContext()
  const { isBusy } = useConversation()
  const shown = useMemo(() => shownMessages(messages), [messages])
  const paused = useMemo(() => pausedAnswers(messages), [messages])
  const isReadOnly = useIsReadOnly()
  const count = useDeferredValue(Infinity, isReadOnly ? Infinity : firstPainted)
  const last = messages.at(-1)
  // The outcome of a wait follows an answer that has ended.
  const live = isBusy && last?.role === 'assistant' && !last.metadata?.status ? last : undefined
  const turn = isBusy ? messages.findLast(({ role }) => role === 'user')?.id : undefined

  return (
    <Scroller turn={turn} opensAt={isReadOnly ? 'start' : 'end'}>
      <div
        role="log"
        aria-label={t('Conversation')}
        aria-busy={isBusy}
        className="chat-column flex flex-col gap-3 pt-4 pb-6"
      >
        {shown
          .slice(-count)
          .map((message, index, all) =>
            message.role === 'user' ? (
              <UserMessage key={message.id} message={message} />
            ) : (
              <Answer
                key={message.id}
                message={message}
                isLast={message.id === shown.at(-1)?.id && last?.role !== 'user'}
                isLive={message.id === live?.id}
                goesOn={paused.has(message.id) && all[index + 1]?.role === 'assistant'}
              />
            ),
          )}
        {isBusy && !live && <Working />}
        {!isBusy && last?.role === 'user' && !isReadOnly && <AnswerFailure message={last} />}
      </div>
    </Scroller>
  )
}
