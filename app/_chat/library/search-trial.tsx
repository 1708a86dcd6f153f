import { type SubmitEvent, useState } from 'react'
import { Button } from '../../../components/ui/button.tsx'
import { Input } from '../../../components/ui/input.tsx'
import type { SourceNode } from '../../../lib/protocol/parts.ts'
import { requestJson } from '../api.ts'
import { Empty, Section } from '../page-frame/page-frame.tsx'
import { sourceLocation, sourceName } from '../sources/source-nodes.ts'
import { formatNumber } from '../text/format.ts'
import { plural, t } from '../text/text.ts'
import { Problem } from '../widgets/problem.tsx'
import { useAction } from '../widgets/use-action.ts'

export function SearchTrial() {
  const [question, setQuestion] = useState('')
  const [found, setFound] = useState<SourceNode[]>()
  const { run, isPending, problem } = useAction()

  function submit(event: SubmitEvent) {
    event.preventDefault()
    if (isPending || !question.trim()) return
    setFound(undefined)
    void run(async () => {
      const url = `/api/admin/search?${new URLSearchParams({ q: question })}`
      setFound((await requestJson<{ nodes: SourceNode[] }>(url)).nodes)
    })
  }

  return (
    <Section
      title={t('Try a search')}
      detail={t('See the passages that the assistant would get if you asked this.')}
    >
      <form onSubmit={submit} className="flex gap-2">
        <Input
          aria-label={t('Question')}
          placeholder={t('Question')}
          required
          maxLength={1000}
          value={question}
          onChange={(event) => setQuestion(event.target.value)}
        />
        <Button variant="outline">{isPending ? t('Searching…') : t('Search')}</Button>
      </form>
      {problem && <Problem text={problem} />}
      {found?.length === 0 && <Empty>{t('No passage was found.')}</Empty>}
      <p role="status" className="sr-only">
        {found?.[0] && plural(found.length, '{count} passage found', '{count} passages found')}
      </p>
      {found?.[0] && (
        <ol className="divide-y rounded-xl border text-sm">
          {found.map((node) => (
            <Passage key={node.id} node={node} />
          ))}
        </ol>
      )}
    </Section>
  )
}

function Passage({ node }: { node: SourceNode }) {
  return (
    <li className="space-y-2 p-4 wrap-anywhere">
      <div className="flex flex-wrap items-baseline gap-x-3">
        <bdi className="font-medium">{sourceName(node)}</bdi>
        <bdi className="text-xs text-muted-foreground">{sourceLocation(node)}</bdi>
        {node.score !== null && (
          <span className="ms-auto text-xs text-muted-foreground tabular-nums">
            {t('Score {score}', {
              score: formatNumber(node.score, { maximumSignificantDigits: 3 }),
            })}
          </span>
        )}
      </div>
      <p
        dir="auto"
        tabIndex={0}
        className="max-h-40 overflow-y-auto whitespace-pre-wrap text-muted-foreground"
      >
        {node.text}
      </p>
    </li>
  )
}
