import { FlowhostError } from './error.ts'

/** Aborts `controller` after `ms`. Rejects on any abort, even if `action` ignores its signal. */
export function withDeadline<T>(
  controller: AbortController,
  ms: number,
  action: (signal: AbortSignal) => Promise<T>,
  what = 'The work',
): Promise<T> {
  const { signal } = controller
  const expire = (): void =>
    controller.abort(new FlowhostError('timeout', `${what} took longer than ${ms / 1000} s.`))
  // Node fires a timer at once when its delay does not fit 32 bits.
  const timer = setTimeout(expire, Math.min(ms, 2 ** 31 - 1))
  return new Promise<T>((resolve, reject) => {
    signal.throwIfAborted()
    signal.addEventListener('abort', () => reject(signal.reason), { once: true })
    action(signal).then(resolve, reject)
  }).finally(() => clearTimeout(timer))
}
