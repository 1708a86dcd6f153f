/** Adds a field whose value is made when it is first read. It can be assigned like any other. */
export function withLazyField<Fields extends object, Name extends string, Value>(
  fields: Fields,
  name: Name,
  make: () => Value,
): Fields & Record<Name, Value> {
  let made: { value: Value } | undefined
  return Object.defineProperty(fields, name, {
    get: () => (made ??= { value: make() }).value,
    set: (value: Value) => void (made = { value }),
    enumerable: true,
    configurable: true,
  }) as Fields & Record<Name, Value>
}
