import { setImmediate } from 'node:timers'

/** Node fires a longer timer at once. */
const longestDelay = 2 ** 31 - 1
const sliceMs = 5

/** Like `setTimeout` for a delay of any length. Returns a function that calls it off. */
export function startTimer(delayMs: number, action: () => void): () => void {
  let timer: NodeJS.Timeout
  const sleep = (leftMs: number): void => {
    const next = leftMs > longestDelay ? () => sleep(leftMs - longestDelay) : action
    timer = setTimeout(next, Math.min(leftMs, longestDelay))
  }
  sleep(delayMs)
  return () => clearTimeout(timer)
}

let sliceStart: number | undefined

/** Whether runs have held the event loop for long enough that timers and I/O are due a turn. */
export function isSliceSpent(): boolean {
  if (sliceStart !== undefined) return performance.now() - sliceStart > sliceMs
  sliceStart = performance.now()
  setImmediate(() => (sliceStart = undefined))
  return false
}

/** Counts the time that a run works, and acts when its allowance is used up. */
export class WorkClock {
  readonly #limitMs: number
  readonly #onExpiry: () => void
  #countedMs: number
  #since?: number
  #stopTimer?: () => void

  constructor(elapsedMs: number, limitMs: number, onExpiry: () => void) {
    this.#countedMs = elapsedMs
    this.#limitMs = limitMs
    this.#onExpiry = onExpiry
  }

  get elapsedMs(): number {
    return this.#countedMs + (this.#since === undefined ? 0 : performance.now() - this.#since)
  }

  start(): void {
    if (this.#since !== undefined) return
    this.#since = performance.now()
    if (this.#limitMs === Infinity) return
    this.#stopTimer = startTimer(Math.max(0, this.#limitMs - this.#countedMs), this.#onExpiry)
  }

  stop(): void {
    this.#countedMs = this.elapsedMs
    this.#since = undefined
    this.#stopTimer?.()
  }
}
