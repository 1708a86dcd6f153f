import { createContext, use } from 'react'
import type { SourceReference } from '../sources/source-nodes.ts'
import type { FocusRequest, Selection } from './canvas-state.ts'
import type { Version } from './versions.ts'

export interface CanvasActions {
  /** Shows a cited source at its passage. */
  openSource(source: SourceReference): void
  closeSource(): void
  /** Shows a version of an artifact. */
  select(selection: Selection): void
  /** Moves the focus to the panel. */
  focus(): void
  close(): void
}

export interface CanvasContent {
  versions: Version[]
  selected?: Version
  source?: SourceReference
  request?: FocusRequest
}

// Two contexts, so that the citations of a long chat are not rendered again for every delta.
export const CanvasActionsContext = createContext<CanvasActions | undefined>(undefined)
export const CanvasContentContext = createContext<CanvasContent>({ versions: [] })

/** What the rest of the page can ask of the panel. The object never changes. */
export function useCanvas(): CanvasActions {
  const actions = use(CanvasActionsContext)
  if (!actions) throw new Error('useCanvas() needs a <CanvasProvider> above it.')
  return actions
}

export function useCanvasContent(): CanvasContent {
  return use(CanvasContentContext)
}
