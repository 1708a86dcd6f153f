import * as React from 'react'
import { createRoot } from 'react-dom/client'

interface Module {
  exports: Record<string, React.ComponentType | undefined>
}

type ModuleBody = (require: (name: string) => unknown, module: Module) => void

/** Runs previewed code as a CommonJS module, and renders the component that it exports. */
export function mount(
  body: ModuleBody,
  libraries: Map<string, unknown>,
  rendersItself: boolean,
): void {
  // Models write `React.useState` without importing React.
  Object.assign(globalThis, { React })
  const loaded: Module = { exports: {} }
  body((name) => {
    if (!libraries.has(name)) throw new Error(`A preview cannot import "${name}".`)
    return libraries.get(name)
  }, loaded)
  if (rendersItself) return

  const { exports: exported } = loaded
  const named = Object.entries(exported).find(([name]) => /^[A-Z][a-z]/.test(name))?.[1]
  const component = exported.default ?? exported.App ?? named
  if (!component) throw new Error('There is no component to show. Export one as the default.')
  const root = document.getElementById('root') ?? document.body
  createRoot(root).render(React.createElement(component))
}
