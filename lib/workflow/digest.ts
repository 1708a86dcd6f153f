import { createHash } from 'node:crypto'

export const digestLength = 12

/** A short hash that is safe in a URL. Snapshots and tokens hold these, so it must never change. */
export function digest(value: string | Buffer): string {
  return createHash('sha256').update(value).digest('base64url').slice(0, digestLength)
}
