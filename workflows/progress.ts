import { getContext, runEvent, textDeltaEvent, textEndEvent, textStartEvent } from 'flowhost'
import { randomUUID } from 'node:crypto'

/** Shows a card while `work` runs, and then what came of it. */
export async function withProgress<T>(
  title: string,
  work: () => Promise<T>,
  describe: (result: T) => string,
): Promise<T> {
  const { sendEvent } = getContext()
  const id = randomUUID()
  const show = (status: 'pending' | 'success' | 'error', description?: string): void => {
    sendEvent(runEvent.with({ type: 'data-event', id, data: { title, description, status } }))
  }
  show('pending')
  try {
    const result = await work()
    show('success', describe(result))
    return result
  } catch (error) {
    show('error')
    throw error
  }
}

/** Adds text to the answer at once. */
export function say(text: string): void {
  const { sendEvent } = getContext()
  const id = randomUUID()
  sendEvent(textStartEvent.with({ type: 'text-start', id }))
  sendEvent(textDeltaEvent.with({ type: 'text-delta', id, delta: text }))
  sendEvent(textEndEvent.with({ type: 'text-end', id }))
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`
}
