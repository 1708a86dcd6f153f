import { HighlightStyle, syntaxHighlighting } from '@codemirror/language'
import type { Extension } from '@codemirror/state'
import { EditorView } from '@codemirror/view'
import { tags } from '@lezer/highlight'

/** A share of a colour over whatever lies beneath, so that it suits both themes. */
export const tint = (colour: string, percent: number): string =>
  `color-mix(in oklab, ${colour} ${percent}%, transparent)`

const frame = EditorView.theme({
  '&': { height: '100%', fontSize: '0.8125rem', color: 'var(--foreground)' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { fontFamily: 'var(--font-mono, monospace)', lineHeight: '1.65' },
  '.cm-content': { padding: '0.75rem 0', outline: 'none' },
  '.cm-line': { padding: '0 1rem 0 0.5rem' },
  '.cm-cursor, .cm-dropCursor': { borderLeftColor: 'var(--foreground)' },
  '.cm-gutters': { background: 'none', border: 'none', color: 'var(--muted-foreground)' },
  '.cm-lineNumbers .cm-gutterElement': { minWidth: '2.75rem' },
  '.cm-activeLine, .cm-activeLineGutter': { background: 'none' },
  '&.cm-focused .cm-activeLine, &.cm-focused .cm-activeLineGutter': {
    background: tint('var(--foreground)', 4),
  },
  '.cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground':
    { background: tint('var(--primary)', 22) },
  '.cm-selectionMatch, &.cm-focused .cm-matchingBracket': {
    background: tint('var(--primary)', 14),
  },
  '.cm-foldPlaceholder': { background: 'var(--muted)', border: 'none', color: 'inherit' },
  '.cm-panels, .cm-tooltip': {
    background: 'var(--popover)',
    color: 'var(--popover-foreground)',
    borderColor: 'var(--border)',
  },
  '.cm-textfield, .cm-button': {
    background: 'var(--background)',
    border: '1px solid var(--input)',
    borderRadius: '0.375rem',
    fontSize: '0.75rem',
  },
})

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.modifier, tags.operatorKeyword], color: 'var(--code-keyword)' },
  { tag: [tags.string, tags.regexp, tags.monospace], color: 'var(--code-string)' },
  { tag: [tags.number, tags.bool, tags.null, tags.attributeName], color: 'var(--code-number)' },
  {
    tag: [tags.function(tags.variableName), tags.typeName, tags.className, tags.tagName, tags.link],
    color: 'var(--code-name)',
  },
  { tag: [tags.comment, tags.meta, tags.processingInstruction], color: 'var(--code-comment)' },
  { tag: [tags.heading, tags.strong], fontWeight: '600' },
  { tag: tags.emphasis, fontStyle: 'italic' },
])

/** Colours come from the page's tokens, so the editor follows light and dark with no reload. */
export const theme: Extension = [frame, syntaxHighlighting(colours)]
