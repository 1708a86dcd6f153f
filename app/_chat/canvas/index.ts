export { ArtifactCard } from './artifact-card.tsx'
export { CanvasLayout } from './canvas-layout.tsx'
export { CanvasProvider } from './canvas-provider.tsx'
