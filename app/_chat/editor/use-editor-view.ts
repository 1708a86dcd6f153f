import { Compartment, type EditorStateConfig } from '@codemirror/state'
import { EditorView } from '@codemirror/view'
import { type RefObject, useEffect, useEffectEvent, useRef } from 'react'
import { onReconnect } from '../connection.ts'
import { loadLanguage } from './languages.ts'
import { theme } from './theme.ts'

const grammar = new Compartment()

/** Keeps one CodeMirror view in `parent` for as long as the component lives. */
export function useEditorView(
  parent: RefObject<HTMLElement | null>,
  language: string,
  initialState: () => EditorStateConfig,
): RefObject<EditorView | null> {
  const view = useRef<EditorView>(null)

  const create = useEffectEvent(() => {
    const { doc, extensions = [] } = initialState()
    return new EditorView({
      parent: parent.current ?? undefined,
      doc,
      extensions: [extensions, theme, EditorView.lineWrapping, grammar.of([])],
    })
  })

  useEffect(() => {
    const created = create()
    view.current = created
    return () => created.destroy()
  }, [])

  useEffect(() => {
    let wanted = true
    const load = (): void =>
      void loadLanguage(language).then(
        (extension) =>
          wanted && view.current?.dispatch({ effects: grammar.reconfigure(extension) }),
        // Without its grammar the text is only less colourful.
        () => {},
      )
    load()
    const stopListening = onReconnect(load)
    return () => {
      wanted = false
      stopListening()
    }
  }, [language])

  return view
}
