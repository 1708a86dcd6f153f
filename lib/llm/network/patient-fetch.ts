import { type BodyHandler, gatherPieces } from './gather-pieces.ts'

interface Dispatcher {
  dispatch(options: object, handler: BodyHandler): boolean
}

/** Where Node keeps the dispatcher of `fetch`. Its name changed with undici 8. */
const slot = Symbol.for(
  `undici.globalDispatcher.${parseInt(process.versions.undici ?? '') >= 8 ? 2 : 1}`,
)

/** The process's own dispatcher, which may be a proxy, but without its time limits. */
const dispatcher: Dispatcher = {
  dispatch(options, handler) {
    const own: Dispatcher = Reflect.get(globalThis, slot)
    return own.dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, gatherPieces(handler))
  },
}

/** `fetch` for callers with a deadline of their own. Node's gives up after five silent minutes. */
export const patientFetch: typeof fetch = (input, init) =>
  fetch(input, { dispatcher, ...init } as RequestInit)
