import { isRecord } from '../../../lib/core/json.ts'

/** One argument of a tool call, as text that a person can edit. */
export interface ArgumentField {
  name: string
  text: string
  /** A string is edited bare. Any other value is edited as JSON. */
  isString: boolean
}

export function toFields(args: unknown): ArgumentField[] {
  return Object.entries(isRecord(args) ? args : {}).map(([name, value]) => ({
    name,
    text: typeof value === 'string' ? value : JSON.stringify(value, null, 2),
    isString: typeof value === 'string',
  }))
}

/** Text that is not JSON stays text, so that the tool's own schema says what is wrong with it. */
export function parseLoosely(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return text
  }
}

export function toArguments(fields: ArgumentField[]): Record<string, unknown> {
  return Object.fromEntries(
    fields.map(({ name, text, isString }) => [name, isString ? text : parseLoosely(text)]),
  )
}
