// A model sends a small piece for every token, and taking each one through `fetch` costs more than
// all that is then done with it. So the pieces of all open replies are passed on together.

const intervalMs = 80
/** The start of a reply is passed on as it comes, since someone waits for the first word. */
const promptPieces = 20
const maxHeldBytes = 16 * 1024

/** How the dispatcher of Node's `fetch` tells it about a response's body. */
export interface BodyHandler {
  /** Returns false to pause the response. */
  onData?(piece: Uint8Array): boolean | undefined
  onComplete?(trailers: unknown): void
  onError?(error: unknown): void
}

const due = new Set<() => void>()
let timer: NodeJS.Timeout | undefined

function passOnAll(): void {
  timer = undefined
  for (const passOn of due) passOn()
}

/** Changes `handler` in place, as it keeps state on itself. One of a newer kind is left alone. */
export function gatherPieces(handler: BodyHandler): BodyHandler {
  const { onData, onComplete, onError } = handler
  if (!onData || !onComplete || !onError) return handler
  const held: Uint8Array[] = []
  let heldBytes = 0
  let count = 0
  let hasRoom = true

  const passOn = (): void => {
    due.delete(passOn)
    if (held.length === 0) return
    heldBytes = 0
    const pieces = held.splice(0)
    hasRoom = onData.call(handler, pieces[1] ? Buffer.concat(pieces) : pieces[0]!) !== false
  }

  handler.onData = (piece) => {
    held.push(piece)
    heldBytes += piece.length
    if (++count <= promptPieces || heldBytes > maxHeldBytes || !hasRoom) passOn()
    else {
      due.add(passOn)
      timer ??= setTimeout(passOnAll, intervalMs)
    }
    return hasRoom
  }
  handler.onComplete = (trailers) => {
    passOn()
    onComplete.call(handler, trailers)
  }
  handler.onError = (error) => {
    if (held.length === 0) return onError.call(handler, error)
    passOn()
    // An error drops what has not been read, which may be the end of a complete answer.
    setImmediate(() => onError.call(handler, error))
  }
  return handler
}
