import { globalSlot } from '../core/global-slot.ts'
import type { RunningServer } from './chat-server.ts'
import type { ServerSettings } from './options.ts'

/** What `ChatServer.start()` does in place of listening. */
export type Launcher = (settings: ServerSettings) => Promise<RunningServer>

/**
 * Set by a program that loads a project's entry file for its options: Next in an ejected project,
 * and `flowhost draw`.
 */
export const launcher = globalSlot<{ current?: Launcher }>('launcher', () => ({}))
