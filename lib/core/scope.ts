import { AsyncLocalStorage } from 'node:async_hooks'
import { globalSlot } from './global-slot.ts'
import type { SpanRecord } from './span.ts'

/**
 * What belongs to one application, so that two in a process share nothing. Layers above this one
 * add their own fields to the interface.
 */
export interface AppScope {
  /** The folder that holds `data/`, `output/` and `storage/`. */
  readonly root: string
}

/** What tools, models and retrievers learn about the run that called them, without arguments. */
export interface Scope {
  /** Absent in a script, which has the working directory, `Settings` and the environment. */
  app?: AppScope
  /** Aborts when the run is cancelled, or when it or the current step times out. */
  signal?: AbortSignal
  /** Stays the same when a run is recovered or resumed. */
  runId?: string
  /** The chat that the run answers, and the name that its workflow is served under. */
  chat?: { id: string; workflow: string; hasOtherBranches?: boolean }
  /** The files uploaded to the current chat. Retrieval may see these uploads and no others. */
  uploadIds?: readonly string[]
  /** Receives each finished model call, tool call and retrieval. */
  onSpan?: (span: SpanRecord) => void
  /** The engine's context for the current step. Only the engine knows its shape. */
  step?: unknown
}

const storage = globalSlot('scope', () => new AsyncLocalStorage<Scope>())
const outside: Scope = Object.freeze({})

export function currentScope(): Scope {
  return storage.getStore() ?? outside
}

/** Runs `action` in the current scope with `changes` applied. */
export function withScope<T>(changes: Scope, action: () => T): T {
  return storage.run({ ...currentScope(), ...changes }, action)
}

/** Runs `action` in `scope`, inheriting only the application: for work that outlives its caller. */
export function inScope<T>(scope: Scope, action: () => T): T {
  return storage.run('app' in scope ? scope : { app: currentScope().app, ...scope }, action)
}

/** A signal that aborts with the current run, or with `signal`. */
export function scopedSignal(signal?: AbortSignal): AbortSignal | undefined {
  const ambient = currentScope().signal
  if (!ambient || !signal || ambient === signal) return signal ?? ambient
  return AbortSignal.any([ambient, signal])
}
