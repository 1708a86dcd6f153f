import { Skeleton } from '../../../components/ui/skeleton.tsx'
import type { QuestionFormProps } from '../question-form/question-form.tsx'
import { useIsReadOnly } from '../share/read-only.ts'
import { t } from '../text/text.ts'
import { Deferred } from '../widgets/deferred.tsx'
import { lazyPart } from '../widgets/lazy-part.tsx'
import { Problem } from '../widgets/problem.tsx'

const QuestionForm = lazyPart(() => import('../question-form/question-form.tsx'))

/** Takes the answer to a question that has no working component of its own. */
export function QuestionCard(props: QuestionFormProps) {
  if (useIsReadOnly() || props.question.forOthers) return null
  return (
    <Deferred
      fallback={<Skeleton className="h-32 rounded-xl" />}
      failure={<Problem text={t('The form for your answer could not be loaded.')} />}
    >
      <QuestionForm {...props} />
    </Deferred>
  )
}
