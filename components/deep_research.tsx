import { type EventComponentProps, Markdown, useChatMessage, useChatUI } from 'flowhost/ui'
import { Check, Circle, CircleSlash, LoaderCircle, Telescope } from 'lucide-react'
import {
  Accordion,
  AccordionContent,
  AccordionItem,
  AccordionTrigger,
} from '@/components/ui/accordion'
import { Card } from '@/components/ui/card'
import { Progress } from '@/components/ui/progress'
import type { ResearchProgress } from 'flowhost/workflows'

type Question = ResearchProgress['questions'][number]

/** The questions that a deep research asks itself, and how far it has come. */
export default function DeepResearch({ events }: EventComponentProps<ResearchProgress>) {
  const { isLoading, t } = useChatUI()
  const { isLast } = useChatMessage()
  const progress = events.at(-1)
  if (!progress) return null

  const { stage, questions } = progress
  const stageLabels = {
    plan: t('Planning'),
    research: t('Researching'),
    write: t('Writing the report'),
    done: t('Done'),
  }
  const isRunning = isLoading && isLast && stage !== 'done'
  const answered = questions.filter(({ status }) => status === 'done').length
  return (
    <Card
      role="group"
      aria-label={t('Deep research')}
      className="gap-0 overflow-hidden py-0 text-sm"
    >
      <div className="flex items-center gap-2.5 px-4 py-3">
        <Telescope className="size-4 shrink-0 text-primary" />
        <span className="font-medium">{t('Deep research')}</span>
        <span role="status" className="ms-auto text-xs text-muted-foreground">
          {isRunning || stage === 'done' ? stageLabels[stage] : t('Stopped')}
          {questions.length > 0 &&
            ` · ${t('{done} of {total}', { done: answered, total: questions.length })}`}
        </span>
      </div>
      {/* Planning and writing count as a step each. */}
      {isRunning && (
        <Progress
          aria-label={t('Progress')}
          className="h-0.5 rounded-none"
          value={answered + (stage === 'plan' ? 0 : 1)}
          max={questions.length + 2}
        />
      )}
      <Accordion type="multiple" className="border-t px-4 empty:hidden">
        {questions.map((question) => (
          <QuestionRow key={question.id} question={question} isRunning={isRunning} />
        ))}
      </Accordion>
    </Card>
  )
}

function QuestionRow({ question, isRunning }: { question: Question; isRunning: boolean }) {
  const { plural } = useChatUI()
  const { id, answer = '', status, sourceCount } = question
  return (
    <AccordionItem value={id} disabled={!answer}>
      <AccordionTrigger className="gap-2.5 py-2.5 font-normal disabled:cursor-default disabled:opacity-100 disabled:[&>svg:last-child]:invisible">
        <StatusIcon status={status} isRunning={isRunning} />
        <span dir="auto" className="min-w-0 flex-1 wrap-anywhere">
          {question.question}
        </span>
        {sourceCount !== undefined && (
          <span className="mt-0.5 text-xs whitespace-nowrap text-muted-foreground max-sm:hidden">
            {plural(sourceCount, '{count} source', '{count} sources')}
          </span>
        )}
      </AccordionTrigger>
      <AccordionContent className="ps-6.5">
        {/* The report carries the citations. */}
        <Markdown
          content={answer.replace(/ ?\[citation:[^\]]*\]/g, '')}
          className="text-sm text-muted-foreground"
        />
      </AccordionContent>
    </AccordionItem>
  )
}

function StatusIcon({ status, isRunning }: { status: Question['status']; isRunning: boolean }) {
  const { t } = useChatUI()
  const icon = { role: 'img', className: 'text-muted-foreground mt-0.5 size-4 shrink-0' }
  if (status === 'done')
    return <Check {...icon} aria-label={t('Answered')} color="var(--primary)" />
  if (!isRunning) return <CircleSlash {...icon} aria-label={t('Not answered')} />
  if (status === 'pending') return <Circle {...icon} aria-label={t('Waiting')} />
  return (
    <LoaderCircle
      {...icon}
      aria-label={t('Researching')}
      className={`${icon.className} animate-spin`}
    />
  )
}
