export type Json = string | number | boolean | null | Json[] | JsonObject

export interface JsonObject {
  [key: string]: Json
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** `JSON.parse`, but `undefined` for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

/** What an object, or a slot in one, takes in memory, however few characters wrote it. */
export const bytesPerValue = 64

/** About the memory that a JSON value takes once it is parsed. */
export function weigh(value: unknown): number {
  if (typeof value === 'string') return bytesPerValue + value.length
  let bytes = bytesPerValue
  if (Array.isArray(value)) for (const item of value) bytes += weigh(item)
  else if (typeof value === 'object' && value !== null) {
    for (const [key, field] of Object.entries(value)) bytes += key.length + weigh(field)
  }
  return bytes
}

/** A deep copy of plain data, many times faster than `structuredClone`. */
export function copyOf<T>(value: T): T {
  if (typeof value !== 'object' || value === null) return value
  if (Array.isArray(value)) return value.map(copyOf) as T
  const copy = { ...value }
  for (const key in copy) if (typeof copy[key] === 'object') copy[key] = copyOf(copy[key])
  return copy
}
