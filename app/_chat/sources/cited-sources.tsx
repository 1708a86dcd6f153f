import { createContext, type ReactNode, use, useMemo, useState } from 'react'
import type { SourceNode } from '../../../lib/protocol/parts.ts'
import { useChatContext } from '../chat-context.tsx'
import { citedIds } from '../markdown/citations.ts'
import { type SourceReference, sourcesOf, toSourceNode } from './source-nodes.ts'

const ChatSourcesContext = createContext<ReadonlyMap<string, SourceNode>>(new Map())
const CitedContext = createContext<SourceNode[]>([])

/** The same array for as long as its items are the same. */
function useSteadyList<T>(list: T[]): T[] {
  const [kept, keep] = useState(list)
  if (kept.length === list.length && kept.every((item, index) => item === list[index])) return kept
  keep(list)
  return list
}

/** Lets an answer or a document cite what an earlier turn retrieved. */
export function ChatSources({ children }: { children: ReactNode }) {
  const { messages } = useChatContext()
  const nodes = useSteadyList(
    useMemo(() => messages.flatMap(({ parts }) => sourcesOf(parts)), [messages]),
  )
  const byId = useMemo(() => new Map(nodes.map((node) => [node.id, node])), [nodes])
  return <ChatSourcesContext value={byId}>{children}</ChatSourcesContext>
}

interface CitedSourcesProps {
  text: string
  sources?: SourceReference[]
  children: ReactNode
}

/** Numbers the sources that `text` cites, for the citations below it. */
export function CitedSources({ text, sources, children }: CitedSourcesProps) {
  return <CitedContext value={useSourcesCitedIn(text, sources)}>{children}</CitedContext>
}

/** In order of first use. An unknown id is left out. */
export function useSourcesCitedIn(text: string, sources?: SourceReference[]): SourceNode[] {
  const chatSources = use(ChatSourcesContext)
  return useMemo(
    () =>
      citedIds(text).flatMap((id) => {
        const own = sources?.find((source) => source?.id === id)
        const known = chatSources.get(id)
        return own ? [toSourceNode({ ...known, ...own })] : (known ?? [])
      }),
    [text, sources, chatSources],
  )
}

/** Source number `n` is at index `n - 1`. */
export function useCitedSources(): SourceNode[] {
  return use(CitedContext)
}
