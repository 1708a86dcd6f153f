import { logger } from '../core/log.ts'

const signals = ['SIGINT', 'SIGTERM'] as const
/** npm and tsx repeat the terminal's signal, so a quick second one must not force an exit. */
const repeatAfterMs = 1000

const state = {
  servers: new Set<() => Promise<void>>(),
  startedAt: undefined as number | undefined,
}

/** Closes a server when the process is told to end. Returns what undoes that. */
export function closeOnSignal(close: () => Promise<void>): () => void {
  if (state.servers.size === 0) for (const signal of signals) process.on(signal, shutDown)
  state.servers.add(close)
  return () => {
    state.servers.delete(close)
    if (state.servers.size > 0 || state.startedAt !== undefined) return
    for (const signal of signals) process.off(signal, shutDown)
  }
}

function shutDown(signal: string): void {
  if (state.startedAt !== undefined) {
    if (Date.now() - state.startedAt > repeatAfterMs) process.exit(1)
    return
  }
  state.startedAt = Date.now()
  logger().info({ signal }, 'Shutting down')
  const closed = [...state.servers].map((close) =>
    close().catch((err: unknown) => logger().error({ err }, 'The server did not close cleanly')),
  )
  void Promise.all(closed).then(() => process.exit(0))
}
