import { Braces, Info } from 'lucide-react'
import { isRecord } from '../../../lib/core/json.ts'
import { withoutPartialCitation } from '../../../lib/protocol/citation.ts'
import type { MessagePart, UIMessage } from '../../../lib/protocol/message.ts'
import { roleOf } from '../../../lib/protocol/part-types.ts'
import { type AskedQuestion, isOpen } from '../../../lib/protocol/record.ts'
import { ArtifactCard } from '../canvas/index.ts'
import { CustomPart, useCustomComponents } from '../custom-components/index.ts'
import { MarkdownBlocks } from '../markdown/markdown.tsx'
import { DataView } from '../widgets/data-view.tsx'
import { Disclosure } from '../widgets/disclosure.tsx'
import { ApprovalCard } from './approval-card.tsx'
import { EventCard } from './event-card.tsx'
import { FileCard } from './file-card.tsx'
import { QuestionCard } from './question-card.tsx'
import { SafeImage } from './safe-image.tsx'
import { Thinking } from './thinking.tsx'

interface PartViewProps {
  message: UIMessage
  part: MessagePart
  /** Its message is still being written. */
  isLive?: boolean
  /** The message's parts that ask a question. */
  asking?: ReadonlyMap<MessagePart, AskedQuestion>
}

/** One part of a message. A custom component comes before the built-in view of its type. */
export function PartView({ message, part, isLive = false, asking }: PartViewProps) {
  const custom = useCustomComponents()
  if (part.type === 'text') {
    const text = String(part.text)
    return text && <MarkdownBlocks content={isLive ? withoutPartialCitation(text) : text} />
  }
  if (part.type === 'file') return <FileCard file={part} />
  if (!part.type.startsWith('data-')) return null

  const name = part.type.slice('data-'.length)
  const question = asking?.get(part)
  if (custom.has(name)) {
    // One component shows all parts of its type, but each of several questions needs its own form.
    const alike = message.parts.filter(({ type }) => type === part.type)
    const questions = alike.flatMap((each) => asking?.get(each) ?? [])
    const isSplit = questions.length > 1
    const group = !isSplit ? alike : question ? [part] : alike.filter((each) => !asking?.has(each))
    const questionId = (isSplit ? question : questions[0])?.id
    const events = group.map(({ data }) => data)
    return (
      group[0] === part && (
        <CustomPart name={name} events={events} messageId={message.id} questionId={questionId} />
      )
    )
  }
  if (question && isOpen(question) && roleOf(part) === 'custom') {
    return <QuestionCard question={question} data={part.data} />
  }
  // These two are shown at the end of the answer.
  if (name === 'sources' || name === 'suggested_questions') return null
  if (name === 'artifact') return <ArtifactCard messageId={message.id} part={part} />

  const { data } = part
  if (isRecord(data)) {
    if (name === 'event') return <EventCard event={data} isLive={isLive} />
    if (name === 'tool_approval') return <ApprovalCard approval={data} question={question} />
    if (name === 'reasoning' && typeof data.text === 'string') {
      return <Thinking text={data.text} isGoing={isLive && data.state === 'streaming'} />
    }
    if (name === 'notice' && typeof data.text === 'string') return <Notice text={data.text} />
    if (name === 'file') return <FileCard file={data} />
    if (name === 'image') return <SafeImage url={String(data.url)} alt={String(data.alt ?? '')} />
  }
  const summary = (
    <>
      <Braces className="size-4 shrink-0" aria-hidden />
      <bdi className="truncate font-medium">{name}</bdi>
    </>
  )
  return (
    <Disclosure summary={summary}>
      <DataView value={data} />
    </Disclosure>
  )
}

function Notice({ text }: { text: string }) {
  return (
    <p role="note" className="flex gap-2 text-sm wrap-anywhere text-muted-foreground">
      <Info className="mt-0.5 size-4 shrink-0" aria-hidden />
      <bdi>{text}</bdi>
    </p>
  )
}
