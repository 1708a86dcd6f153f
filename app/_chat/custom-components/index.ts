export { CustomComponentsProvider, useCustomComponents } from './custom-components.tsx'
export { CustomPart } from './custom-part.tsx'
export { LayoutSection } from './layout-section.tsx'
