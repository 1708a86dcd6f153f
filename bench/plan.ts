import { setImmediate, setTimeout } from 'node:timers/promises'

/** What a request asks any of the servers to say. It travels as the message's text. */
export interface Plan {
  deltas: number
  /** All at once, one per turn of the event loop, or one in so many milliseconds. */
  pace: 'burst' | 'tick' | number
  /** How often a model calls its tool first. */
  toolCalls?: number
}

export const word = 'word '

/** A clock that processes on one machine share. */
export const now = (): number => performance.timeOrigin + performance.now()

/** A timed delta says when it was due, so a server that falls behind cannot hide it. */
export async function produce(
  { deltas, pace }: Plan,
  send: (delta: string) => void,
): Promise<void> {
  const start = now()
  for (let index = 0; index < deltas; index++) {
    if (typeof pace === 'number') {
      const due = start + index * pace
      if (due > now()) await setTimeout(due - now())
      send(`${Math.floor(due)} `)
    } else {
      send(word)
      if (pace === 'tick') await setImmediate()
    }
  }
}

export function planOf(body: { messages: { parts: object[] }[] }): Plan {
  const [part] = body.messages.at(-1)?.parts ?? []
  return JSON.parse((part as { text: string }).text)
}
