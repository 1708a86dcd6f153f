import { type Matrix, transform } from './geometry.ts'
import type { Glyph, Stroke } from './page-content.ts'

/** A line along one axis, from `start` to `end`, that stands `at` a place on the other. */
export interface Rule {
  at: number
  start: number
  end: number
}

/** Each sorted by `at`. */
export interface Rules {
  across: Rule[]
  down: Rule[]
}

/** The level and upright ones among `strokes`, with the pieces of each line joined. */
export function rulesOf(strokes: Stroke[], upright: Matrix): Rules {
  const across: Rule[] = []
  const down: Rule[] = []
  const add = (rules: Rule[], along: [number, number], beside: [number, number]): void => {
    const [start, end] = [Math.min(...along), Math.max(...along)]
    const isStraight = Math.abs(beside[0] - beside[1]) < (end - start) * 0.02
    if (isStraight) rules.push({ at: (beside[0] + beside[1]) / 2, start, end })
  }
  for (const stroke of strokes) {
    const from = transform(upright, stroke.from.x, stroke.from.y)
    const to = transform(upright, stroke.to.x, stroke.to.y)
    add(across, [from.x, to.x], [from.y, to.y])
    add(down, [from.y, to.y], [from.x, to.x])
  }
  return { across: joined(across), down: joined(down) }
}

function joined(pieces: Rule[]): Rule[] {
  const lineOf = ({ at }: Rule): number => Math.round(at * 2)
  const rules: Rule[] = []
  for (const piece of pieces.sort((a, b) => lineOf(a) - lineOf(b) || a.start - b.start)) {
    const last = rules.at(-1)
    if (last && lineOf(last) === lineOf(piece) && piece.start < last.end + 2.5)
      last.end = Math.max(last.end, piece.end)
    else rules.push(piece)
  }
  return rules.filter(({ start, end }) => end - start > 2.5).sort((a, b) => a.at - b.at)
}

/** The rules that stand from `low` to `high`. */
export function between(rules: Rule[], low: number, high: number): Rule[] {
  let [first, last] = [0, rules.length]
  while (first < last) {
    const middle = (first + last) >> 1
    if ((rules[middle]?.at ?? low) < low) first = middle + 1
    else last = middle
  }
  while ((rules[last]?.at ?? Infinity) <= high) last += 1
  return rules.slice(first, last)
}

export function covers({ start, end }: Rule, place: number): boolean {
  return place >= start && place <= end
}

/** Marks the glyphs that a line is drawn through, and gives the other lines. */
export function strikeThrough(glyphs: Glyph[], across: Rule[]): Rule[] {
  const crossed = new Map<Rule, Glyph[]>()
  let line = { y: NaN, size: NaN, rules: across }
  for (const glyph of across.length > 0 ? glyphs : []) {
    const { x, y, width, size } = glyph
    if (y !== line.y || size !== line.size) {
      line = { y, size, rules: between(across, y - size * 0.5, y - size * 0.15) }
    }
    for (const rule of line.rules) {
      if (covers(rule, x + width / 2) && !crossed.get(rule)?.push(glyph)) crossed.set(rule, [glyph])
    }
  }
  return across.filter((rule) => {
    const under = crossed.get(rule) ?? []
    // A border or a chart's line may cross some text too, but runs on far beyond it.
    const written = under.reduce((sum, { width }) => sum + width, 0)
    const size = under[0]?.size ?? 0
    const reaches =
      under.some(({ x }) => x - rule.start < size) &&
      under.some(({ x, width }) => rule.end - x - width < size)
    if (
      !reaches ||
      written < (rule.end - rule.start) * 0.4 ||
      under.every(({ text }) => !/[\p{L}\p{N}]/u.test(text))
    )
      return true
    for (const glyph of under) glyph.struck = true
    return false
  })
}
