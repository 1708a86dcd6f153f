import type { ComponentType } from 'react'
import * as ReactDOM from 'react-dom'
import * as ReactDOMClient from 'react-dom/client'
import { messageOf } from '../../../lib/core/error.ts'
import {
  type CompiledComponent,
  type PageModule,
  scopeAttribute,
  scopeSelector,
} from '../../../lib/protocol/components.ts'
import { pageUiSlot } from '../../../lib/ui/chat-ui.ts'
import { cn } from '../../../lib/utils.ts'
import { setFault } from './faults.ts'
import { guardedReact } from './guarded-react.ts'
import { pageUi, PlaceContext } from './page-ui.ts'
import type { LoadedComponent, ViewProps } from './registry.ts'

interface Module {
  exports: { default?: ComponentType<{ events: unknown[] }> }
}

type ModuleScript = HTMLScriptElement & {
  define?(require: (name: string) => unknown, module: Module): void
}

pageUiSlot().current = pageUi

/** Runs a compiled component's module and adds its styles to the page. */
export function evaluate(compiled: CompiledComponent): LoadedComponent {
  const { filename, hash } = compiled
  try {
    if ('error' in compiled) throw new Error(compiled.error)
    const { code, css, scope } = compiled
    const Component = run(code, filename, modulesFor(scope, filename)).default
    if (!Component) throw new Error('The default export must be a React component.')

    const View = ({ events, ...place }: ViewProps) => (
      <PlaceContext value={place}>
        <div {...{ [scopeAttribute]: scope }} className="min-w-0 grow empty:hidden">
          <Component events={events} />
        </div>
      </PlaceContext>
    )
    setFault(filename, undefined)
    return { filename, hash, View, removeStyles: addStyles(css) }
  } catch (error) {
    console.error(`Error in ${filename}:`, error)
    return { filename, hash, error: messageOf(error) }
  }
}

/** A script with the page's nonce runs as it is inserted, and needs no `unsafe-eval`. */
function run(code: string, filename: string, modules: Record<string, unknown>): Module['exports'] {
  const script: ModuleScript = document.createElement('script')
  script.nonce = document.querySelector<HTMLScriptElement>('script[nonce]')?.nonce ?? ''
  script.text = `document.currentScript.define = function (require, module) {${code}
}
//# sourceURL=components/${encodeURIComponent(filename)}`
  document.head.append(script)
  script.remove()
  if (!script.define) throw new Error('The browser refused to run it. Its console says why.')

  const loaded: Module = { exports: {} }
  script.define((name) => {
    if (Object.hasOwn(modules, name)) return modules[name]
    throw new Error(`"${name}" is not available in the browser.`)
  }, loaded)
  return loaded.exports
}

function modulesFor(scope: string, filename: string): Record<PageModule, unknown> {
  return {
    ...guardedReact((error) => {
      console.error(`Error in ${filename}:`, error)
      setFault(filename, messageOf(error))
    }),
    'react-dom': { ...ReactDOM, createPortal: scopedPortal(scope) },
    'react-dom/client': ReactDOMClient,
    '@/lib/utils': { cn },
  }
}

/** Dialogs and menus leave their component's element, and take its scope along. */
function scopedPortal(scope: string): typeof ReactDOM.createPortal {
  return (children, container, key) => {
    const leaves = container instanceof Element && !container.closest(scopeSelector(scope))
    const scoped = (
      <div {...{ [scopeAttribute]: scope }} className="contents" ref={moveLastIfEmpty}>
        {children}
      </div>
    )
    return ReactDOM.createPortal(leaves ? scoped : children, container, key)
  }
}

/**
 * A closed select's portal is empty, and is mounted before the dialog that holds it. Left there,
 * the list would open behind that dialog.
 */
function moveLastIfEmpty(wrapper: HTMLElement | null): void {
  if (wrapper && !wrapper.hasChildNodes()) wrapper.parentNode?.append(wrapper)
}

/** An adopted sheet comes after all of the page's own, even those that load later. */
function addStyles(css: string): () => void {
  const sheet = new CSSStyleSheet()
  sheet.replaceSync(css)
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet]
  return () => {
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((each) => each !== sheet)
  }
}
