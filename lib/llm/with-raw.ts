/** Attaches the provider's own response where snapshots, logs and JSON do not see it. */
export function withRaw<Value extends { raw?: unknown }>(value: Value, raw: unknown): Value {
  return Object.defineProperty(value, 'raw', { value: raw, writable: true, configurable: true })
}
