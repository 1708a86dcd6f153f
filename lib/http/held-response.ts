import type { Hold } from '../chat/memory-budget.ts'

const sliceBytes = 64 * 1024

/**
 * Releases `hold` once the response has left, or its reader has taken nothing for `stallMs`.
 * Otherwise readers that never read could each keep a large response in memory, uncounted.
 */
export function heldUntilSent(response: Response, hold: Hold, stallMs: number): Response {
  const isWhole = response.headers.get('content-type') === 'application/json'
  if (!hold.isLarge || !isWhole || !response.body) {
    hold.release()
    return response
  }
  const reader = response.body.getReader()
  let unsent: Uint8Array = new Uint8Array()
  let timer: NodeJS.Timeout | undefined
  function end(): void {
    if (!timer) return
    clearTimeout(timer)
    timer = undefined
    unsent = new Uint8Array()
    reader.cancel().catch(() => {})
    hold.release()
  }

  const body = new ReadableStream<Uint8Array>({
    start(controller) {
      timer = setTimeout(() => {
        end()
        controller.error(new Error('The client stopped reading.'))
      }, stallMs).unref()
    },
    async pull(controller) {
      timer?.refresh()
      if (unsent.length === 0) {
        const { done, value } = await reader.read()
        if (done) {
          end()
          return controller.close()
        }
        unsent = value
      }
      // A copy, since a view would keep all of the body in memory.
      controller.enqueue(Buffer.from(unsent.subarray(0, sliceBytes)))
      unsent = unsent.subarray(sliceBytes)
    },
    cancel: end,
  })
  return new Response(body, response)
}
