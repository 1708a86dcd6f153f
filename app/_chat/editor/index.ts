export { CodeEditor, DiffView } from './lazy-editors.tsx'
export type { CodeEditorProps } from './code-editor.tsx'
