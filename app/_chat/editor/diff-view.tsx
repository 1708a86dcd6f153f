'use client'

import { unifiedMergeView } from '@codemirror/merge'
import { EditorState } from '@codemirror/state'
import { EditorView, lineNumbers } from '@codemirror/view'
import { type ReactElement, useRef } from 'react'
import { tint } from './theme.ts'
import { useEditorView } from './use-editor-view.ts'

export interface DiffViewProps {
  before: string
  after: string
  language: string
  label: string
}

const added = 'oklch(0.68 0.16 150)'
const removed = 'oklch(0.64 0.2 25)'

/** The signs say what the colours say, for those who cannot tell the colours apart. */
const sign = (content: string) => ({
  content: `"${content}"`,
  position: 'absolute',
  left: '0.4rem',
})

const diffTheme = EditorView.theme({
  '&.cm-editor .cm-line, &.cm-editor .cm-deletedLine': {
    padding: '0 1rem 0 1.5rem',
    position: 'relative',
  },
  '&.cm-editor.cm-merge-b .cm-changedLine': { background: tint(added, 10) },
  '&.cm-editor.cm-merge-b .cm-changedText': { background: tint(added, 22) },
  '&.cm-editor .cm-deletedChunk': { background: tint(removed, 9), padding: '0' },
  '&.cm-editor.cm-merge-b .cm-deletedChunk .cm-deletedText': { background: tint(removed, 20) },
  '.cm-changedLine::before': sign('+'),
  '.cm-deletedLine::before': sign('−'),
  '&.cm-editor .cm-collapsedLines': {
    background: 'var(--muted)',
    color: 'var(--muted-foreground)',
    fontFamily: 'var(--font-sans, sans-serif)',
    padding: '0.25rem 1.5rem',
  },
  '&.cm-editor .cm-collapsedLines::before, &.cm-editor .cm-collapsedLines::after': {
    content: 'none',
  },
})

/** A unified diff. It reads its texts once: give it a new `key` when they change. */
export function DiffView({ before, after, language, label }: DiffViewProps): ReactElement {
  const parent = useRef<HTMLDivElement>(null)
  useEditorView(parent, language, () => ({
    doc: after,
    extensions: [
      diffTheme,
      lineNumbers(),
      EditorState.readOnly.of(true),
      EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
      unifiedMergeView({
        original: before,
        gutter: false,
        mergeControls: false,
        syntaxHighlightDeletions: false,
        collapseUnchanged: { margin: 3, minSize: 6 },
        diffConfig: { scanLimit: 10_000, timeout: 500 },
      }),
    ],
  }))
  return <div ref={parent} className="h-full min-h-0 w-full min-w-0" dir="ltr" />
}
