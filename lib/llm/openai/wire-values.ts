import { isRecord } from '../../core/json.ts'

/** A field that should be text, from a server that may have put anything there. */
export function textOrEmpty(value: unknown): string {
  return typeof value === 'string' ? value : ''
}

/** The wire types say what servers mean to send. Anything else in a list is passed over. */
export function objectsIn<Item>(list: Item[] | null | undefined): Item[] {
  return Array.isArray(list) ? list.filter(isRecord) : []
}
