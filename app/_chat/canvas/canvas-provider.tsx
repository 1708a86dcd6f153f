'use client'

import {
  type ReactElement,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useMemo,
  useReducer,
  useRef,
} from 'react'
import { useChatContext } from '../chat-context.tsx'
import { type CanvasActions, CanvasActionsContext, CanvasContentContext } from './canvas-context.ts'
import { reduceCanvas, type Selection } from './canvas-state.ts'
import { draftKey, getDraft } from './drafts.ts'
import { useWideScreen } from './use-wide-screen.ts'
import { collectVersions, type Version } from './versions.ts'

/** Holds what the panel shows for one chat. */
export function CanvasProvider({ children }: { children: ReactNode }): ReactElement {
  const { chatId, messages, status } = useChatContext()
  const wide = useWideScreen()
  const [{ selection, source, request }, dispatch] = useReducer(reduceCanvas, {})

  const streaming = status === 'streaming'
  const versions = useMemo(() => collectVersions(messages, streaming), [messages, streaming])
  const selected = selection && resolve(selection, versions)
  const turn = messages.findLast(({ role }) => role === 'user')?.id

  useArrivals(versions, streaming || status === 'submitted', ({ id, key, messageId }) => {
    const editing = selected && getDraft(draftKey(chatId, selected.key))?.baseId === selected.id
    if (editing || messageId !== messages.at(-1)?.id) return
    dispatch({ type: 'arrive', selection: { id, key }, turn, mayOpen: wide })
  })

  const latest = useRef({ turn, versions })
  useEffect(() => {
    latest.current = { turn, versions }
  })

  const actions = useMemo<CanvasActions>(
    () => ({
      openSource: (source) =>
        dispatch({ type: 'open-source', source, from: document.activeElement }),
      closeSource: () => dispatch({ type: 'close-source', turn: latest.current.turn }),
      focus: () => dispatch({ type: 'focus', from: document.activeElement }),
      close: () => dispatch({ type: 'close', turn: latest.current.turn }),
      select({ id, key }) {
        const { turn, versions } = latest.current
        const older = versions.slice(0, -1).some((version) => version.id === id)
        dispatch({ type: 'select', selection: { id, key }, heldTurn: older ? turn : undefined })
      },
    }),
    [],
  )
  const content = useMemo(
    () => ({ versions, selected, source, request }),
    [versions, selected, source, request],
  )

  return (
    <CanvasActionsContext value={actions}>
      <CanvasContentContext value={content}>{children}</CanvasContentContext>
    </CanvasActionsContext>
  )
}

function resolve({ id, key }: Selection, versions: Version[]): Version | undefined {
  return versions.find((each) => each.id === id) ?? versions.findLast((each) => each.key === key)
}

/** Reports a version that the model has just begun, but none that was loaded with the chat. */
function useArrivals(
  versions: Version[],
  busy: boolean,
  onArrive: (version: Version) => void,
): void {
  const before = useRef({ versions, busy })
  const report = useEffectEvent(onArrive)

  useEffect(() => {
    const known = new Set(before.current.versions.map(({ id }) => id))
    // A short answer may end in the same render that first shows its artifact.
    const live = busy || before.current.busy
    before.current = { versions, busy }
    const arrived = versions.findLast(({ id, byUser }) => !byUser && !known.has(id))
    if (live && arrived) report(arrived)
  }, [versions, busy])
}
