import type { Plugin } from 'esbuild'

/** Reloaded code is a module of its own, so it can reach ours only through a global. */
const slot = 'flowhost.library'

let library: object | undefined

/** The package's entry hands its exports down, since the compiler is among what it imports. */
export function shareWithReloadedCode(exports: object): void {
  library = exports
}

/** Hands over the very modules that are running, be they source, compiled or bundled by Next. */
export const runningLibrary: Plugin = {
  name: 'running-library',
  setup(build) {
    if (!library) return
    Reflect.set(globalThis, Symbol.for(slot), library)
    const names = Object.keys(library).filter((name) => name !== 'default')
    // The exports of these subpaths are among the package's.
    build.onResolve({ filter: /^flowhost(\/(workflow|rag|agent))?$/ }, () => ({
      path: 'flowhost',
      namespace: 'package',
    }))
    build.onLoad({ filter: /./, namespace: 'package' }, () => ({
      contents: `export const { ${names.join()} } = globalThis[Symbol.for('${slot}')]`,
    }))
  },
}
