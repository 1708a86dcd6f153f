interface Slot {
  make?: () => unknown
  value?: unknown
}

type Holder = Record<symbol, Slot>

/**
 * One pair of accessors serves all fields of a name. V8 puts each new pair among its old objects,
 * where it would keep all that the value holds in memory until the next full collection.
 */
const fieldsByName = new Map<string, { key: symbol; accessors: PropertyDescriptor }>()

function fieldNamed(name: string): { key: symbol; accessors: PropertyDescriptor } {
  const key = Symbol(name)
  const accessors = {
    get(this: Holder): unknown {
      const slot = this[key]!
      if (slot.make) Object.assign(slot, { value: slot.make(), make: undefined })
      return slot.value
    },
    set(this: Holder, value: unknown): void {
      Object.assign(this[key]!, { value, make: undefined })
    },
    enumerable: true,
    configurable: true,
  }
  fieldsByName.set(name, { key, accessors })
  return { key, accessors }
}

/** Adds a field whose value is made when it is first read. It can be assigned like any other. */
export function withLazyField<Fields extends object, Name extends string, Value>(
  fields: Fields,
  name: Name,
  make: () => Value,
): Fields & Record<Name, Value> {
  const { key, accessors } = fieldsByName.get(name) ?? fieldNamed(name)
  Object.defineProperty(fields, key, { value: { make, value: undefined } satisfies Slot })
  return Object.defineProperty(fields, name, accessors) as Fields & Record<Name, Value>
}
