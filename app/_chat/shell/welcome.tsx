import { Info } from 'lucide-react'
import { useConversation } from '../chat-context.tsx'
import { useWorkflow } from '../composer/use-workflow.ts'
import { t } from '../text/text.ts'
import { Prompts } from '../thread/prompts.tsx'

export function Greeting() {
  const { description } = useWorkflow() ?? {}
  return (
    <div className="chat-column flex flex-[3] flex-col justify-end pt-6 pb-7 text-center">
      <h2 className="text-2xl font-semibold tracking-tight">{t('What would you like to know?')}</h2>
      {description && <p className="mt-2 text-balance text-muted-foreground">{description}</p>}
    </div>
  )
}

export function Starters() {
  const { config } = useConversation()
  const questions = useWorkflow()?.starterQuestions ?? []
  return (
    <div className="chat-column flex flex-[5] flex-col justify-between gap-6 pt-4 pb-2">
      <div className="px-1.5">
        <Prompts label={t('Starter questions')} questions={questions} />
      </div>
      {config.model === null && <NoModelNotice />}
    </div>
  )
}

function NoModelNotice() {
  const advice = t(
    'To set one, put `OPENAI_API_KEY` in `.env` and restart. For Ollama or another compatible server, use `OPENAI_BASE_URL` and `MODEL`.',
  )
  return (
    <div role="note" className="flex gap-2.5 rounded-xl bg-muted px-4 py-3 text-sm">
      <Info className="mt-0.5 size-4 shrink-0 text-muted-foreground" aria-hidden />
      <p className="text-muted-foreground [&_code]:text-xs [&_code]:text-foreground">
        <strong className="font-medium text-foreground">{t('No model is set.')}</strong>{' '}
        {advice
          .split('`')
          .map((piece, index) => (index % 2 ? <code key={index}>{piece}</code> : piece))}
      </p>
    </div>
  )
}
