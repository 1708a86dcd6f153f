'use client'

import { memo } from 'react'
import { Skeleton } from '../../../components/ui/skeleton.tsx'
import { isRecord } from '../../../lib/core/json.ts'
import { isPart } from '../../../lib/protocol/part-types.ts'
import { useChatContext } from '../chat-context.tsx'
import { isToAnswer, questionsByMessage } from '../conversation/questions.ts'
import { ApprovalCard } from '../parts/approval-card.tsx'
import { QuestionCard } from '../parts/question-card.tsx'
import { ComponentBoundary } from './component-boundary.tsx'
import { ComponentError } from './component-error.tsx'
import { components, useComponent, type ViewProps } from './registry.ts'

interface CustomPartProps extends ViewProps {
  /** The part's type without `data-`. */
  name: string
}

/** Renders all of a message's parts of one type with the user's component. */
export const CustomPart = memo(function CustomPart({ name, ...props }: CustomPartProps) {
  const component = useComponent(components, name)
  if (!component) return <Skeleton className="h-16 rounded-xl" />
  return (
    <ComponentBoundary
      {...props}
      component={component}
      renderError={(error) => (
        <>
          <ComponentError filename={component.filename} error={error} />
          {props.questionId && <BuiltInForm {...props} />}
        </>
      )}
    />
  )
}, sameProps)

function sameProps(before: CustomPartProps, after: CustomPartProps): boolean {
  return (
    before.name === after.name &&
    before.messageId === after.messageId &&
    before.questionId === after.questionId &&
    before.events.length === after.events.length &&
    before.events.every((event, index) => event === after.events[index])
  )
}

/** A run must not be left waiting for a reply that the broken component cannot give. */
function BuiltInForm({ messageId = '', questionId, events }: ViewProps) {
  const questions = questionsByMessage(useChatContext().messages).get(messageId)
  const question = questions?.find(({ id }) => id === questionId)
  const data = events.at(-1)
  if (!question || !isToAnswer(question)) return null
  if (isPart(question, 'tool_approval') && isRecord(data))
    return <ApprovalCard approval={data} question={question} />
  return <QuestionCard question={question} data={data} />
}
