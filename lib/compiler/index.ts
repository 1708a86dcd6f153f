export { generateEventComponent, type GenerateComponentOptions } from './generate-component.ts'
