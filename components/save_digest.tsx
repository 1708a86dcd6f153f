import { type EventComponentProps, useChatUI, useQuestion } from 'flowhost/ui'
import type { SaveDigest } from 'flowhost/workflows'
import { Check, FileText, X } from 'lucide-react'
import { Badge } from '@/components/ui/badge'
import { Button } from '@/components/ui/button'
import {
  Card,
  CardContent,
  CardDescription,
  CardFooter,
  CardHeader,
  CardTitle,
} from '@/components/ui/card'

const mostFiles = 6

/** The digest's question. The next message repeats the part, but tells the outcome itself. */
export default function SaveDigestPart({ events }: EventComponentProps<SaveDigest>) {
  const digest = events.at(-1)
  return digest?.status === 'pending' ? <Question digest={digest} /> : null
}

function Question({ digest: { topic, filename, passages, files } }: { digest: SaveDigest }) {
  const { t, plural } = useChatUI()
  return (
    <Card role="group" aria-label={t('Save this digest?')} className="gap-3 text-sm wrap-anywhere">
      <CardHeader>
        <CardTitle>{t('Save this digest?')}</CardTitle>
        <CardDescription>
          {plural(
            passages,
            '{count} passage on “{topic}”, to be saved as {filename}',
            '{count} passages on “{topic}”, to be saved as {filename}',
            { topic, filename },
          )}
        </CardDescription>
      </CardHeader>
      <CardContent className="flex flex-wrap gap-1.5 empty:hidden">
        {files.slice(0, mostFiles).map((file, index) => (
          <Badge key={index} variant="secondary" className="max-w-full font-normal">
            <FileText className="shrink-0 text-muted-foreground" />
            <span className="truncate">{file}</span>
          </Badge>
        ))}
        {files.length > mostFiles && (
          <Badge variant="outline">{t('{count} more', { count: files.length - mostFiles })}</Badge>
        )}
      </CardContent>
      <CardFooter className="gap-2 pt-1">
        <Answer />
      </CardFooter>
    </Card>
  )
}

function Answer() {
  const { open, answer, reply } = useQuestion<{ approved: boolean }>()
  const { isLoading, t } = useChatUI()
  if (answer) return <Verdict approved={answer.approved} />
  if (!open) return <p className="text-muted-foreground">{t('Not answered')}</p>
  return (
    <>
      <Button size="sm" disabled={isLoading} onClick={() => reply({ approved: true })}>
        {t('Save')}
      </Button>
      <Button
        size="sm"
        variant="outline"
        disabled={isLoading}
        onClick={() => reply({ approved: false })}
      >
        {t('Discard')}
      </Button>
    </>
  )
}

function Verdict({ approved }: { approved: boolean }) {
  const { t } = useChatUI()
  return (
    <p className="flex items-center gap-2 text-muted-foreground">
      {approved ? <Check className="size-4 text-primary" /> : <X className="size-4" />}
      {approved ? t('You chose to save it') : t('You chose to discard it')}
    </p>
  )
}
