import { memo, useMemo } from 'react'
import type { UIMessage } from '../../../lib/protocol/message.ts'
import { isPart, roleOf } from '../../../lib/protocol/part-types.ts'
import { isOpen, partsAsking } from '../../../lib/protocol/record.ts'
import { textOf } from '../conversation/message-content.ts'
import { useCustomComponents } from '../custom-components/index.ts'
import { PartView } from '../parts/part-view.tsx'
import { QuestionCard } from '../parts/question-card.tsx'
import { CitedSources } from '../sources/cited-sources.tsx'
import { SourceList } from '../sources/source-list.tsx'
import { sourcesOf } from '../sources/source-nodes.ts'
import { t } from '../text/text.ts'
import { DataView } from '../widgets/data-view.tsx'
import { Deferred } from '../widgets/deferred.tsx'
import { AnswerActions, AnswerFailure } from './answer-actions.tsx'
import { Prompts } from './prompts.tsx'
import { Working } from './working.tsx'

interface AnswerProps {
  message: UIMessage
  isLast: boolean
  /** It is still being written. */
  isLive: boolean
  /** The next message carries on the same answer, after an approval. */
  goesOn: boolean
}

function suggestionsOf({ parts }: UIMessage): string[] {
  const data = parts.findLast((part) => isPart(part, 'suggested_questions'))?.data
  return Array.isArray(data) ? data.filter((question) => typeof question === 'string') : []
}

export const Answer = memo(function Answer({ message, isLast, isLive, goesOn }: AnswerProps) {
  const custom = useCustomComponents()
  const sources = useMemo(() => sourcesOf(message.parts), [message.parts])
  const { questions = [] } = message.metadata ?? {}
  const asking = partsAsking(message.parts, questions)
  // A question that was asked with a built-in part, such as a document, has its form at the end.
  const formless = questions.filter((question) => {
    if (!isOpen(question) || isPart(question, 'tool_approval')) return false
    const hasOwnForm =
      roleOf(question) === 'custom' || custom.has(question.type.slice('data-'.length))
    return !hasOwnForm || ![...asking.values()].includes(question)
  })
  const showsSuggestions = isLast && !isLive && !custom.has('suggested_questions')

  return (
    <article
      data-role="assistant"
      aria-label={t('Assistant')}
      className="group/answer space-y-3 [&>[data-line]+[data-line]]:-mt-2.5"
    >
      <CitedSources text={textOf(message)} sources={sources}>
        {message.parts.map((part, index) => (
          <Deferred
            key={index}
            fallback={null}
            failure={<DataView value={part.text ?? part.data} />}
          >
            <PartView message={message} part={part} isLive={isLive} asking={asking} />
          </Deferred>
        ))}
        {formless.map((question) => (
          <QuestionCard key={question.id} question={question} />
        ))}
        {!custom.has('sources') && <SourceList retrieved={sources} />}
        {message.metadata?.status === 'failed' && <AnswerFailure message={message} />}
        {isLive ? <Working /> : !goesOn && <AnswerActions message={message} isLast={isLast} />}
      </CitedSources>
      {showsSuggestions && (
        <div className="-mx-2.5">
          <Prompts label={t('Suggested questions')} questions={suggestionsOf(message)} />
        </div>
      )}
    </article>
  )
})
