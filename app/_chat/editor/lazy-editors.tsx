'use client'

import dynamic from 'next/dynamic'
import { LoadingLines } from './loading-lines.tsx'

/** A CodeMirror editor that fills its parent. It loads on first use. */
export const CodeEditor = dynamic(() => import('./code-editor.tsx').then((m) => m.CodeEditor), {
  ssr: false,
  loading: () => <LoadingLines label="Loading the editor" />,
})

/** The differences between two texts. It loads on first use. */
export const DiffView = dynamic(() => import('./diff-view.tsx').then((m) => m.DiffView), {
  ssr: false,
  loading: () => <LoadingLines label="Loading the changes" />,
})
