/** Values that the steps of one run share, by key. */
export interface Store {
  get<T = unknown>(key: string): T | undefined
  get<T>(key: string, fallback: T): T
  set(key: string, value: unknown): void
  /** Replaces a value with what `change` makes of it. Async changes to one key take turns. */
  update<T>(key: string, change: (current: T | undefined) => Promise<T>): Promise<T>
  update<T>(key: string, change: (current: T | undefined) => T): T
}

export function createStore(values: Map<string, unknown>): Store {
  const changing = new Map<string, Promise<unknown>>()

  function apply(key: string, change: (current: unknown) => unknown): unknown {
    const save = (value: unknown): unknown => {
      values.set(key, value)
      return value
    }
    const next = change(values.get(key))
    return next instanceof Promise ? next.then(save) : save(next)
  }

  function update(key: string, change: (current: unknown) => unknown): unknown {
    const earlier = changing.get(key)
    const outcome = earlier ? earlier.then(() => apply(key, change)) : apply(key, change)
    if (outcome instanceof Promise) {
      const release = (): boolean => changing.get(key) === turn && changing.delete(key)
      const turn: Promise<unknown> = outcome.then(release, release)
      changing.set(key, turn)
    }
    return outcome
  }

  // The caller says what a key holds; nothing here can check it.
  return {
    get: (key: string, fallback?: unknown) => (values.has(key) ? values.get(key) : fallback),
    set: (key, value) => void values.set(key, value),
    update,
  } as Store
}
