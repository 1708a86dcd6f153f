import type { TextChange } from '../../../lib/protocol/text-changes.ts'

/** The one replacement that turns `before` into `after` and leaves their shared ends alone. */
export function smallestChange(before: string, after: string): TextChange {
  const shortest = Math.min(before.length, after.length)
  let start = 0
  while (start < shortest && before[start] === after[start]) start++
  let end = 0
  while (end < shortest - start && before.at(-1 - end) === after.at(-1 - end)) end++
  return { from: start, to: before.length - end, insert: after.slice(start, after.length - end) }
}
