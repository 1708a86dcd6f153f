import { globalSlot } from '../core/global-slot.ts'
import type { ServerSettings } from './settings.ts'

export interface RunningServer {
  url: string
  /** Lets runs finish for a bounded time, leaves the rest to the next start, and frees the port. */
  close(): Promise<void>
}

interface Launcher {
  /** Set in an ejected project, where Next has the port: `ChatServer.start()` calls it instead. */
  start?: (settings: ServerSettings) => Promise<RunningServer>
  /** Set by a command that runs a project's entry file only for its options. It never returns. */
  inspect?: (settings: ServerSettings) => Promise<never>
}

/** A global, because the entry file may import another copy of this package than its loader. */
export const launcher = globalSlot<Launcher>('launcher', () => ({}))
