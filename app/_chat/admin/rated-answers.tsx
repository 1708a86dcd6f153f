import { ThumbsDown, ThumbsUp } from 'lucide-react'
import type { RatedAnswer } from '../../../lib/protocol/people.ts'
import { Empty, Loaded, Section } from '../page-frame/page-frame.tsx'
import { Pager, usePaged } from '../page-frame/paging.tsx'
import { formatTime } from '../text/format.ts'
import { currentLocale, t } from '../text/text.ts'
import { Deferred } from '../widgets/deferred.tsx'
import { Disclosure } from '../widgets/disclosure.tsx'
import { lazyPart } from '../widgets/lazy-part.tsx'
import { ExportLink } from './export-link.tsx'
import { Facts } from './facts.tsx'
import { userLabel, useWorkflowTitle } from './labels.ts'

const Markdown = lazyPart(async () => ({
  default: (await import('../markdown/markdown.tsx')).Markdown,
}))

const path = '/api/admin/feedback'

export function RatedAnswers() {
  const { request, pager } = usePaged<{ feedback: RatedAnswer[]; nextCursor: string | null }>(
    path,
    { limit: '10' },
  )
  const actions = (
    <>
      <ExportLink path={`${path}?format=csv`}>{t('Export CSV')}</ExportLink>
      <ExportLink path={`${path}?format=cases`}>{t('Export test cases')}</ExportLink>
    </>
  )
  return (
    <Section
      title={t('Rated answers')}
      detail={t('You see a question and its answer only if whoever asked has rated it.')}
      actions={actions}
    >
      <Loaded request={request}>
        {({ feedback }) =>
          feedback.length === 0 ? (
            <Empty>
              {pager.page > 1 ? t('There are no more.') : t('No answer has been rated.')}
            </Empty>
          ) : (
            <ul className="divide-y rounded-xl border text-sm">
              {feedback.map((rated) => (
                <Rated key={`${rated.chatId} ${rated.messageId}`} rated={rated} />
              ))}
            </ul>
          )
        }
      </Loaded>
      <Pager {...pager} />
    </Section>
  )
}

const typed = 'whitespace-pre-wrap'

function Rated({ rated }: { rated: RatedAnswer }) {
  const { rating, workflow, ratedAt, withheld, question, comment, answer, sources } = rated
  const titleOf = useWorkflowTitle()
  const facts = [userLabel(rated), workflow && titleOf(workflow), formatTime(ratedAt)]
  const [Thumb, label, colour] =
    rating === 'up'
      ? [ThumbsUp, t('Good answer'), 'text-success']
      : [ThumbsDown, t('Bad answer'), 'text-destructive']

  return (
    <li className="flex gap-3 p-4">
      <Thumb role="img" aria-label={label} className={`mt-0.5 size-4 shrink-0 ${colour}`} />
      <div className="min-w-0 flex-1 space-y-1.5 wrap-anywhere">
        {withheld ? (
          <p className="text-muted-foreground">
            {t('The text is hidden, as it draws on something that you may not open.')}
          </p>
        ) : (
          <p className={`${typed} line-clamp-3 font-medium`}>
            <bdi>{question}</bdi>
          </p>
        )}
        <Facts facts={facts} />
        {comment && (
          <blockquote className={`${typed} border-s-2 border-input ps-3`}>
            <bdi>{comment}</bdi>
          </blockquote>
        )}
        {!withheld && (
          <Disclosure summary={t('Question and answer')}>
            <div className="space-y-3 rounded-lg bg-muted p-3">
              <p dir="auto" className={`${typed} font-medium`}>
                {question}
              </p>
              <Deferred fallback={<p className={typed}>{answer}</p>}>
                <Markdown content={answer ?? ''} />
              </Deferred>
              <p className="text-xs text-muted-foreground">
                {sources.length === 0
                  ? t('It cites no source.')
                  : t('It cites {files}.', {
                      files: new Intl.ListFormat(currentLocale()).format(sources),
                    })}
              </p>
            </div>
          </Disclosure>
        )}
      </div>
    </li>
  )
}
