import { Braces } from 'lucide-react'
import { isRecord } from '../../../lib/core/json.ts'
import type { MessagePart, UIMessage } from '../../../lib/protocol/message.ts'
import { ArtifactCard } from '../canvas/index.ts'
import { CustomPart, useCustomComponents } from '../custom/index.ts'
import { withoutPartialCitation } from '../markdown/citations.ts'
import { MarkdownBlocks } from '../markdown/markdown.tsx'
import { DataView } from '../widgets/data-view.tsx'
import { Disclosure } from '../widgets/disclosure.tsx'
import { ApprovalCard } from './approval-card.tsx'
import { EventCard } from './event-card.tsx'
import { FileCard } from './file-card.tsx'
import { QuestionCard } from './question-card.tsx'
import { SafeImage } from './safe-image.tsx'

interface PartViewProps {
  message: UIMessage
  part: MessagePart
  /** Its message is still being written. */
  isLive?: boolean
  /** The workflow is waiting for an answer to this part. */
  isAsking?: boolean
}

/** One part of a message. A custom component comes before the built-in view of its type. */
export function PartView({ message, part, isLive = false, isAsking }: PartViewProps) {
  const custom = useCustomComponents()
  if (part.type === 'text') {
    const text = String(part.text)
    return text && <MarkdownBlocks content={isLive ? withoutPartialCitation(text) : text} />
  }
  if (part.type === 'file') return <FileCard file={part} />
  if (!part.type.startsWith('data-')) return null

  const name = part.type.slice('data-'.length)
  if (custom.has(name)) {
    const alike = message.parts.filter(({ type }) => type === part.type)
    const events = alike.map(({ data }) => data)
    return alike[0] === part && <CustomPart name={name} events={events} messageId={message.id} />
  }
  if (isAsking) return <QuestionCard part={part} />
  // These two are shown at the end of the answer.
  if (name === 'sources' || name === 'suggested_questions') return null
  if (name === 'artifact') return <ArtifactCard messageId={message.id} part={part} />

  const { data } = part
  if (isRecord(data)) {
    if (name === 'event') return <EventCard event={data} isLive={isLive} />
    if (name === 'tool_approval') return <ApprovalCard approval={data} />
    if (name === 'file') return <FileCard file={data} />
    if (name === 'image') return <SafeImage url={String(data.url)} alt={String(data.alt ?? '')} />
  }
  const summary = (
    <>
      <Braces className="size-4 shrink-0" aria-hidden />
      <span className="truncate font-medium">{name}</span>
    </>
  )
  return (
    <Disclosure summary={summary}>
      <DataView value={data} />
    </Disclosure>
  )
}
