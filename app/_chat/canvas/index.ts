export { ArtifactCard } from './artifact-card.tsx'
export { useCanvas } from './canvas-context.ts'
export { CanvasLayout } from './canvas-layout.tsx'
export { CanvasProvider } from './canvas-provider.tsx'
