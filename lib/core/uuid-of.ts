import { createHash } from 'node:crypto'

/** A UUID that depends on `text` alone. Indexes store these, so it must never change. */
export function uuidOf(text: string): string {
  const hex = createHash('sha256').update(text).digest('hex')
  return hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-8$3-8$4-$5')
}
