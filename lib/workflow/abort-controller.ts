import { setMaxListeners } from 'node:events'

/** A fan-out adds a listener to one signal for each call that it makes. That is not a leak. */
export function createController(): AbortController {
  const controller = new AbortController()
  setMaxListeners(0, controller.signal)
  return controller
}
