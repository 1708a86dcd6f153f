type List<T> = { readonly first: T; readonly rest: List<T> } | undefined

/** An immutable first-in, first-out queue whose operations take constant time on average. */
export interface Queue<T> {
  readonly size: number
  readonly front: List<T>
  /** The newest items, newest first. */
  readonly back: List<T>
}

export const emptyQueue: Queue<never> = { size: 0, front: undefined, back: undefined }

export function push<T>({ size, front, back }: Queue<T>, item: T): Queue<T> {
  return size === 0
    ? { size: 1, front: { first: item, rest: undefined }, back: undefined }
    : { size: size + 1, front, back: { first: item, rest: back } }
}

/** The oldest item of a queue that is not empty. */
export function peek<T>(queue: Queue<T>): T {
  return queue.front!.first
}

/** The queue without its oldest item. */
export function shift<T>({ size, front, back }: Queue<T>): Queue<T> {
  if (size <= 1) return emptyQueue
  if (front?.rest) return { size: size - 1, front: front.rest, back }
  let reversed: List<T>
  for (let node = back; node; node = node.rest) reversed = { first: node.first, rest: reversed }
  return { size: size - 1, front: reversed, back: undefined }
}

export function toArray<T>(queue: Queue<T>): T[] {
  const items: T[] = []
  for (let rest = queue; rest.size > 0; rest = shift(rest)) items.push(peek(rest))
  return items
}

export function fromArray<T>(items: readonly T[]): Queue<T> {
  return items.reduce<Queue<T>>(push, emptyQueue)
}
