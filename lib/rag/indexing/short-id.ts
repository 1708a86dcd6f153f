import { createHash } from 'node:crypto'

/** Twelve letters and digits that depend only on `parts`: short enough for a model to copy. */
export function shortId(...parts: unknown[]): string {
  const digest = createHash('sha256').update(JSON.stringify(parts)).digest()
  return digest.readBigUInt64BE().toString(36).padStart(12, '0').slice(-12)
}
