export { WorkflowEditorButton } from './workflow-editor-button.tsx'
