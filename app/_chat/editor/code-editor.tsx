'use client'

import { indentWithTab } from '@codemirror/commands'
import { Annotation, Compartment, EditorState, Transaction } from '@codemirror/state'
import { EditorView, keymap } from '@codemirror/view'
import { basicSetup } from 'codemirror'
import { type ReactElement, useEffect, useEffectEvent, useId, useRef } from 'react'
import { leadLength, type Passage } from '@/lib/compiler/preview/selection.ts'
import { t } from '../text/text.ts'
import { smallestChange } from './smallest-change.ts'
import { useEditorView } from './use-editor-view.ts'

export interface CodeEditorProps {
  value: string
  onChange?: (value: string) => void
  onSelect?: (passage: Passage) => void
  /** A language name or a file extension, such as `python` or `tsx`. */
  language: string
  /** The accessible name of the text box. */
  label: string
  readOnly?: boolean
  /** Takes the focus when it turns true. */
  autoFocus?: boolean
  /** Keeps the end in view as `value` grows, until the reader scrolls up. */
  followEnd?: boolean
  /** Puts the cursor here, in view, each time it is a new object. Both count from 1. */
  position?: { line: number; column: number }
}

const fromProps = Annotation.define<true>()
const settings = new Compartment()

export function CodeEditor(props: CodeEditorProps): ReactElement {
  const { value, onChange, onSelect, language, label, position } = props
  const { readOnly = false, autoFocus = false, followEnd = false } = props
  const parent = useRef<HTMLDivElement>(null)
  const hintId = useId()
  const latest = useRef({ onChange, onSelect })
  useEffect(() => {
    latest.current = { onChange, onSelect }
  })

  const view = useEditorView(parent, language, () => ({
    doc: value,
    extensions: [
      basicSetup,
      keymap.of([indentWithTab]),
      // Escape must free the Tab key also when it closes a completion, even one not yet shown.
      EditorView.domEventObservers({
        keydown(event, editor) {
          if (event.key === 'Escape') editor.setTabFocusMode(2000)
        },
      }),
      settings.of([]),
      EditorView.updateListener.of(({ docChanged, selectionSet, transactions, state }) => {
        const typed = docChanged && !transactions.some((each) => each.annotation(fromProps))
        if (typed) latest.current.onChange?.(state.doc.toString())
        if (!selectionSet && !docChanged) return
        const { from, to } = state.selection.main
        const before = state.sliceDoc(Math.max(0, from - leadLength), from)
        latest.current.onSelect?.({ text: state.sliceDoc(from, to), before })
      }),
    ],
  }))

  useEffect(() => {
    const attributes = { 'aria-label': label, 'aria-describedby': hintId, tabindex: '0' }
    const next = [EditorState.readOnly.of(readOnly), EditorView.contentAttributes.of(attributes)]
    view.current?.dispatch({ effects: settings.reconfigure(next) })
  }, [view, label, hintId, readOnly])

  const show = useEffectEvent((text: string) => {
    if (view.current) replaceText(view.current, text, followEnd)
  })
  useEffect(() => show(value), [value])

  useEffect(() => {
    if (autoFocus) view.current?.focus()
  }, [view, autoFocus])

  useEffect(() => {
    if (view.current && position) moveCursor(view.current, position.line, position.column)
  }, [view, position])

  return (
    <div ref={parent} className="h-full min-h-0 w-full min-w-0" dir="ltr">
      <span id={hintId} hidden>
        {t('Tab indents. To leave the editor, press Escape and then Tab.')}
      </span>
    </div>
  )
}

function replaceText(view: EditorView, text: string, followEnd: boolean): void {
  // CodeMirror holds every kind of line break as "\n".
  const next = text.replace(/\r\n?/g, '\n')
  const current = view.state.doc.toString()
  if (next === current) return
  const { scrollHeight, scrollTop, clientHeight } = view.scrollDOM
  const atEnd = scrollHeight - scrollTop - clientHeight < 80
  view.dispatch({
    changes: smallestChange(current, next),
    annotations: [fromProps.of(true), Transaction.addToHistory.of(false)],
    effects: followEnd && atEnd ? EditorView.scrollIntoView(next.length) : [],
  })
}

function moveCursor(view: EditorView, line: number, column: number): void {
  const { doc } = view.state
  const { from, to } = doc.line(Math.max(1, Math.min(line, doc.lines)))
  const anchor = Math.min(from + Math.max(0, column - 1), to)
  view.dispatch({
    selection: { anchor },
    effects: EditorView.scrollIntoView(anchor, { y: 'center' }),
  })
  view.focus()
}
