import type { SourceReference } from '../sources/source-nodes.ts'

/** Names a version. If it leaves the branch, the newest version with the same key stands in. */
export interface Selection {
  id: string
  key: string
}

/** Asks for the focus to move into the panel. */
export interface FocusRequest {
  /** What had the focus, and gets it back. */
  from?: Element | null
  /** The panel itself, unless given. */
  to?: Element | null
}

export interface CanvasState {
  selection?: Selection
  /** Lies over the selected artifact, if there is one. */
  source?: SourceReference
  /** The turn in which the user closed the panel or went back to an older version. */
  heldTurn?: string
  /** Absent while the panel has only opened by itself. */
  request?: FocusRequest
}

/** A turn is named by the id of its user message. */
export type CanvasAction =
  | { type: 'select'; selection: Selection; heldTurn?: string }
  | { type: 'focus'; from: Element | null }
  | { type: 'open-source'; source: SourceReference; from: Element | null }
  | { type: 'close-source'; turn?: string }
  | { type: 'close'; turn?: string }
  | { type: 'arrive'; selection: Selection; turn?: string; mayOpen: boolean }

export function reduceCanvas(state: CanvasState, action: CanvasAction): CanvasState {
  switch (action.type) {
    case 'select':
      return { selection: action.selection, heldTurn: action.heldTurn, request: state.request }
    case 'focus':
      return { ...state, request: { from: action.from } }
    case 'open-source':
      return { ...state, source: action.source, request: { from: action.from } }
    case 'close-source':
      if (!state.selection) return { heldTurn: action.turn }
      return { ...state, source: undefined, request: { to: state.request?.from } }
    case 'close':
      return { heldTurn: action.turn }
    case 'arrive': {
      const held = state.heldTurn !== undefined && state.heldTurn === action.turn
      if (held || !(state.selection || action.mayOpen)) return state
      return { ...state, selection: action.selection }
    }
  }
}
