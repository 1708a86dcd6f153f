/**
 * One value per process, however many copies of this package are loaded. Next bundles its own
 * copy of our modules, so plain module state would not be shared with it.
 */
export function globalSlot<T>(name: string, create: () => T): T {
  const slots = globalThis as Record<symbol, T | undefined>
  return (slots[Symbol.for(`flowhost.${name}`)] ??= create())
}
