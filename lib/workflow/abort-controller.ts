import { setMaxListeners } from 'node:events'

/** A fan-out hangs a listener on one signal for each call that it makes, which is no leak. */
export function createController(): AbortController {
  const controller = new AbortController()
  setMaxListeners(0, controller.signal)
  return controller
}
