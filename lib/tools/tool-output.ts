import { inspect } from 'node:util'
import { isRecord } from '../core/json.ts'
import { withoutSecrets } from '../core/log.ts'

/** What the model is shown of a tool's output. */
export function outputText(output: unknown): string {
  if (output === undefined || output === '') return 'The tool finished and returned nothing.'
  if (typeof output === 'string') return output
  if (hasSources(output) && typeof output.content === 'string') return output.content
  try {
    return JSON.stringify(output, toPlainData) ?? String(output)
  } catch {
    // The tool has done its work, so a cycle in its output must not read as a failure.
    return inspect(output, { depth: 4, breakLength: Infinity })
  }
}

export function hasSources(output: unknown): output is Record<string, unknown> {
  return isRecord(output) && Array.isArray(output.sourceNodes)
}

function toPlainData(_key: string, value: unknown): unknown {
  if (typeof value === 'bigint') return String(value)
  if (typeof value !== 'object') return value
  if (value instanceof Error) return { ...value, message: withoutSecrets(value.message) }
  if (value instanceof Map) return Object.fromEntries(value)
  return value instanceof Set ? [...value] : value
}
