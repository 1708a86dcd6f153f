import type { Run } from '../blocks.ts'

const plainCharacters = '0123456789+-−–=()'
const shifted = { superscript: '⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾', subscript: '₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎' }
/** Raised for looks alone: 1st, 2ème, 3º. */
const ordinalEnding = /^(st|nd|rd|th|er|re|ère|ème|[ºª])$/i

/** What makes an address longer is nearly always a query that tracks the reader. */
const longestAddress = 250

/** Plain text that still says what the marks meant: 10⁶, x^(n+1), ~~struck~~, a form (its address). */
export function renderRuns(runs: Run[]): string {
  const joined = joinAlike(runs)
  let text = ''
  /** The runs since the link last changed. */
  let label = ''
  for (const [index, run] of joined.entries()) {
    const [before, next] = [joined[index - 1]?.text ?? '', joined[index + 1]]
    const position = run.position ?? (isScript(run, joined[index - 1]) ? run.nudge : undefined)
    const written = position ? shift(run.text, position, before, next?.text) : run.text
    label += run.struck ? strike(written, next?.text) : written
    if (next && run.link === next.link) continue
    text += run.link ? withAddress(label, run.link) : label
    label = ''
  }
  return text.trim().normalize()
}

/** A number or a checkbox stays as it is. Every kind of bullet becomes a dash. */
export function markerText(marker: string): string {
  return isBullet(marker) ? '-' : marker.trim()
}

export function isBullet(marker: string): boolean {
  return !/[\p{L}\p{N}☐☑☒✓✔✗✘]/u.test(marker)
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim()
}

/** Editors cut a word into several runs wherever it was once edited. */
function joinAlike(runs: Run[]): Run[] {
  const joined: Run[] = []
  for (const run of runs) {
    if (run.text === '') continue
    const last = joined.at(-1)
    const isAlike =
      last &&
      last.position === run.position &&
      last.nudge === run.nudge &&
      !last.struck === !run.struck &&
      last.link === run.link
    if (isAlike) last.text += run.text
    else joined.push({ ...run })
  }
  return joined
}

/** Whether a nudged run is like the 2 in CO₂: a short number, right after text that is not moved. */
function isScript({ text, nudge }: Run, before: Run | undefined): boolean {
  if (!nudge || !before || before.nudge) return false
  return /^[+−-]?\d{1,2}[+−-]?\s*$/.test(text) && /[\p{L}\p{N})]$/u.test(before.text.slice(-2))
}

function shift(text: string, position: keyof typeof shifted, before: string, after = ''): string {
  return inside(text, (core) => {
    // Signs such as ® and †, and marks such as [3], cannot be taken for part of a word.
    if (!/[\p{L}\p{Nd}+−-]/u.test(core.replace(/\[[^\][]*\]/g, ''))) return core
    if (position === 'superscript' && ordinalEnding.test(core) && /\d$/.test(before.slice(-1))) {
      return core
    }
    if (/^[\d+−–=(), -]+$/.test(core)) {
      return core.replace(
        /[^, ]/g,
        (sign) => shifted[position][plainCharacters.indexOf(sign)] ?? '',
      )
    }
    // A sentence is raised or lowered only to make it small.
    if (/\p{L}{2} \p{L}+ \p{L}/u.test(core)) return /\S$/.test(before.slice(-1)) ? ` ${core}` : core
    const standsAlone = /^[\p{L}\p{N}]+$/u.test(core) && !/^[\p{L}\p{N}]/u.test(after)
    return (position === 'superscript' ? '^' : '_') + (standsAlone ? core : `(${core})`)
  })
}

function strike(text: string, after = ''): string {
  const marked = inside(text, (core) => `~~${core}~~`)
  return marked.endsWith('~') && /^[\p{L}\p{N}\p{Sc}]/u.test(after) ? `${marked} ` : marked
}

function withAddress(label: string, link: string): string {
  const bare = (address: string): string =>
    address.replace(/^(https?:\/\/|mailto:|tel:)?(www\.)?|\/$/gi, '').toLowerCase()
  const shown = link.length > longestAddress ? link.replace(/\?[^]*/, '?…') : link
  return inside(label, (core) =>
    bare(core).includes(bare(link)) ? core : `${core} (${shown.replace(/^mailto:/i, '')})`,
  )
}

/** Changes a text but for the spaces around it. */
function inside(text: string, change: (core: string) => string): string {
  const core = text.trim()
  const start = text.length - text.trimStart().length
  return core ? text.slice(0, start) + change(core) + text.slice(start + core.length) : text
}
