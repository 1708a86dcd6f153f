import { clip } from '../../core/clip.ts'
import { applyChanges, type TextChange } from '../../protocol/text-changes.ts'
import { ToolError } from '../../tools/index.ts'

export interface ArtifactPatch {
  /** Words that stand in the text exactly once. */
  find: string
  replace: string
  /** Replaces every occurrence, of which there must be at least one. */
  all?: boolean
}

/** Applies all the patches or none. Each is looked for in the text as it was before any of them. */
export function applyPatches(text: string, patches: readonly ArtifactPatch[]): string {
  const problems: string[] = []
  const changes: TextChange[] = []
  const taken = new Uint8Array(text.length)
  for (const [index, patch] of patches.entries()) {
    const found = locate(text, patch)
    const problem = problemWith(patch, found, taken)
    if (problem) problems.push(`Edit ${index + 1}: ${problem}`)
    for (const change of problem ? [] : found) {
      changes.push(change)
      taken.fill(1, change.from, change.to)
    }
  }
  if (problems.length > 0) throw new ToolError(`Nothing was changed. ${problems.join(' ')}`)
  return applyChanges(text, changes)
}

function problemWith(
  { find, all }: ArtifactPatch,
  found: TextChange[],
  taken: Uint8Array,
): string | undefined {
  const quoted = JSON.stringify(clip(find, 80))
  if (found.length === 0) return `${quoted} is not in the text. Copy it exactly, with its markup.`
  if (found.length > 1 && !all) {
    return `${quoted} is in the text more than once. Add the words around it, or set "all".`
  }
  const clashes = found.some(({ from, to }) => taken.subarray(from, to).includes(1))
  return clashes ? 'It overlaps an earlier edit. Make them one.' : undefined
}

function locate(text: string, { find, replace, all }: ArtifactPatch): TextChange[] {
  const exact = placesOf(text, find, all)
  const places = exact.length > 0 ? exact : placesOf(plain(text), plain(find), all)
  return places.map((from) => ({ from, to: from + find.length, insert: replace }))
}

function placesOf(text: string, find: string, all = false): number[] {
  const places: number[] = []
  // To be unique, it must not even overlap itself, as "aa" does in "aaa".
  const step = all ? find.length : 1
  for (let at = text.indexOf(find); at >= 0; at = text.indexOf(find, at + step)) {
    if (places.push(at) > 1 && !all) break
  }
  return places
}

/** Models retype quotes, dashes and spaces in their plain form. This keeps every offset. */
function plain(text: string): string {
  return text
    .replace(/[‘’]/g, "'")
    .replace(/[“”„]/g, '"')
    .replace(/[‐‑–—]/g, '-')
    .replace(/[\n\u00a0\u2009\u202f]/g, ' ')
}
