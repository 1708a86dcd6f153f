'use client'

import type { ReactElement } from 'react'
import { t } from '../text/text.ts'
import { lazyPart } from '../widgets/lazy-part.tsx'
import { Loading } from '../widgets/loading-lines.tsx'
import type { CodeEditorProps } from './code-editor.tsx'
import type { DiffViewProps } from './diff-view.tsx'

const Editor = lazyPart(async () => ({ default: (await import('./code-editor.tsx')).CodeEditor }))
const Diff = lazyPart(async () => ({ default: (await import('./diff-view.tsx')).DiffView }))

/** A CodeMirror editor that fills its parent. It loads on first use. */
export function CodeEditor(props: CodeEditorProps): ReactElement {
  return (
    <Loading label={t('Loading the editor')}>
      <Editor {...props} />
    </Loading>
  )
}

/** The differences between two texts. It loads on first use. */
export function DiffView(props: DiffViewProps): ReactElement {
  return (
    <Loading label={t('Loading the changes')}>
      <Diff key={JSON.stringify([props.before, props.after])} {...props} />
    </Loading>
  )
}
