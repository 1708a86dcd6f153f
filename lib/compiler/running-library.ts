import type { Plugin } from 'esbuild'

/** Reloaded code is a module of its own, so it can reach ours only through a global. */
const slot = 'flowhost.library'

const entryPoints = new Map<string, object>()

/** An entry point hands its exports down, since the compiler is among what it imports. */
export function shareWithReloadedCode(name: string, exports: object): void {
  entryPoints.set(name, exports)
}

/** Hands over the very modules that are running, be they source, compiled or bundled by Next. */
export const runningLibrary: Plugin = {
  name: 'running-library',
  setup(build) {
    Reflect.set(globalThis, Symbol.for(slot), entryPoints)
    build.onResolve({ filter: /^flowhost(\/|$)/ }, ({ path }) => {
      // The exports of these subpaths are among the package's.
      const name = path.replace(/^flowhost\/(workflow|rag|agent)$/, 'flowhost')
      return entryPoints.has(name) ? { path: name, namespace: 'package' } : undefined
    })
    build.onLoad({ filter: /./, namespace: 'package' }, ({ path }) => {
      const names = Object.keys(entryPoints.get(path) ?? {}).filter((name) => name !== 'default')
      const running = `globalThis[Symbol.for('${slot}')].get('${path}')`
      return { contents: `export const { ${names.join()} } = ${running}` }
    })
  },
}
