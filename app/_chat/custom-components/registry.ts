import { type ComponentType, useEffect, useSyncExternalStore } from 'react'
import { messageOf } from '../../../lib/core/error.ts'
import type { CompiledComponent, ComponentFile } from '../../../lib/protocol/components.ts'
import { requestJson } from '../api.ts'

export interface ViewProps {
  events: unknown[]
  messageId?: string
  /** The question that these events ask, if they ask one. */
  questionId?: string
}

export interface ReadyComponent {
  filename: string
  hash: string
  View: ComponentType<ViewProps>
  removeStyles(): void
}

/** A failure with no `hash` is one of loading, and worth another try. */
export type LoadedComponent = ReadyComponent | { filename: string; hash?: string; error: string }

/** The components behind one route. It outlives a chat, so that each is loaded once. */
export class Registry {
  readonly #route: string
  readonly #listeners = new Set<() => void>()
  readonly #loaded = new Map<string, LoadedComponent>()
  readonly #loading = new Set<string>()
  #names: string[] | undefined
  #isListed = false

  constructor(route: string) {
    this.#route = route
  }

  subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  /** Nothing until the server has been asked. */
  names = (): string[] | undefined => this.#names

  get(name: string): LoadedComponent | undefined {
    return this.#loaded.get(name)
  }

  /** Fetches what is missing or failed to load. With `again`, also what may have been edited. */
  async sync(again: boolean): Promise<void> {
    if (again || !this.#isListed) await this.#list()
    const due = [...this.#loaded].filter(
      ([name, { hash }]) => this.#names?.includes(name) && (again || !hash),
    )
    await Promise.all(due.map(([name]) => this.load(name)))
  }

  async load(name: string): Promise<void> {
    if (this.#loading.has(name)) return
    this.#loading.add(name)
    const before = this.#loaded.get(name)
    try {
      const [compiled, { evaluate }] = await Promise.all([
        requestJson<CompiledComponent>(`${this.#route}/${encodeURIComponent(name)}`),
        import('./evaluate.tsx'),
      ])
      if (compiled.hash === before?.hash) return
      if (before && 'View' in before) before.removeStyles()
      this.#loaded.set(name, evaluate(compiled))
    } catch (error) {
      // What is on the page stays there while the server is away.
      if (!before) this.#loaded.set(name, { filename: name, error: messageOf(error) })
    } finally {
      this.#loading.delete(name)
      this.#notify()
    }
  }

  async #list(): Promise<void> {
    const files = await requestJson<ComponentFile[]>(`${this.#route}?compile=false`).catch(
      () => undefined,
    )
    this.#isListed ||= files !== undefined
    const names = files?.map(({ type }) => type) ?? this.#names ?? []
    if (names.join('/') === this.#names?.join('/')) return
    this.#names = names
    this.#notify()
  }

  #notify(): void {
    for (const listener of this.#listeners) listener()
  }
}

export const components = new Registry('/api/components')
export const layout = new Registry('/api/layout')

const onServer = () => undefined

export function useNames(registry: Registry): string[] | undefined {
  return useSyncExternalStore(registry.subscribe, registry.names, onServer)
}

/** Loads the component on first use, and gives nothing until it is there. */
export function useComponent(registry: Registry, name: string): LoadedComponent | undefined {
  useEffect(() => {
    if (!registry.get(name)) void registry.load(name)
  }, [registry, name])
  return useSyncExternalStore(registry.subscribe, () => registry.get(name), onServer)
}
