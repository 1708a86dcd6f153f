import type { Run } from '../../../blocks.ts'
import { type Fragment, joinFragments, positionOf, rowsOf, textOf } from './fragments.ts'
import { between, type Rule, type Rules } from './rules.ts'

const bigOperator = /^[∑∏∫∮⋃⋂]$|^lim$/
/** Bounds the work on drawings, which have short lines everywhere. */
const mostBars = 400

/** Moves each raised or lowered word into the word that it is drawn after. */
export function withScripts(words: Fragment[], across: Rule[]): Fragment[] {
  const bases: Fragment[] = []
  let script: { word: Fragment; position: Run['position'] } | undefined

  for (const word of words) {
    const base = bases.at(-1)
    const gap = base ? word.left - base.right : Infinity
    const goesOn =
      script && Math.abs(script.word.y - word.y) < 0.1 && script.word.size === word.size
    const inner =
      script && word.size < script.word.size && gap > -1 ? positionOf(script.word, word) : undefined
    const position = goesOn || inner ? script?.position : base && positionOf(base, word)
    // A subscript may stand under the superscript that came before it.
    const isNear =
      base &&
      word.left > base.left &&
      gap < word.size * (goesOn ? 0.6 : 0.25) &&
      (script || gap > -word.size * 0.6)
    if (!base || !position || !isNear || hasBarAfter(base, across)) {
      bases.push({ ...word, order: bases.length })
      script = undefined
      continue
    }
    const lead = inner
      ? inner === 'superscript'
        ? '^'
        : '_'
      : goesOn && word.after === 'space'
        ? ' '
        : ''
    base.runs = [
      ...base.runs,
      ...word.runs.map((run) => ({ ...run, text: lead + run.text, position })),
    ]
    base.text += word.text
    base.right = Math.max(base.right, word.right)
    script = { word, position }
  }
  return bases
}

/** What follows is then a numerator, though it looks just like a superscript. */
function hasBarAfter({ y, size, right }: Fragment, across: Rule[]): boolean {
  return between(across, y - size * 0.42, y - size * 0.15).some(
    ({ start }) => Math.abs(start - right) < size * 0.3,
  )
}

/** Writes fractions, roots and the limits of sums on one line, as in (a+b)/2 and √(x+1). */
export function withEquations(given: Fragment[], { across, down }: Rules): Fragment[] {
  const isBorder = ({ at, start, end }: Rule): boolean =>
    between(down, start - 2, end + 2).some((rule) => at > rule.start - 2 && at < rule.end + 2)
  const bars = across.filter((rule) => rule.end - rule.start < 350 && !isBorder(rule))
  let words = given
  const replace = (found?: { parts: Fragment[]; whole: Fragment }): void => {
    if (found) words = [...words.filter((word) => !found.parts.includes(word)), found.whole]
  }
  for (const operator of given.filter(({ text }) => bigOperator.test(text)).slice(0, mostBars))
    replace(limitsOf(operator, words))
  // An inner fraction has the shorter bar.
  for (const bar of bars.slice(0, mostBars).sort((a, b) => a.end - a.start - (b.end - b.start))) {
    const near = words.filter(({ y, size }) => Math.abs(y - bar.at) < size * 2)
    replace(rootAt(bar, near) ?? fractionAt(bar, near, bars))
  }
  return words
}

type Found = { parts: Fragment[]; whole: Fragment } | undefined

function rootAt(bar: Rule, near: Fragment[]): Found {
  const sign = near.find(
    ({ text, right, y, size }) =>
      text.endsWith('√') && Math.abs(right - bar.start) < size * 0.3 && y > bar.at,
  )
  const inside = near.filter(
    (word) =>
      word !== sign &&
      isWithin(bar, word) &&
      word.y > bar.at &&
      word.y < (sign?.y ?? 0) + word.size * 0.6,
  )
  if (!sign || inside.length === 0) return undefined
  const radicand = lineOf(inside)
  const whole = withRuns(
    { ...radicand, left: sign.left, right: bar.end, order: sign.order, after: sign.after },
    [...sign.runs, ...grouped(radicand)],
  )
  return { parts: [sign, ...inside], whole }
}

function fractionAt(bar: Rule, near: Fragment[], bars: Rule[]): Found {
  const beside = near.filter(({ left, right }) => right > bar.start + 1 && left < bar.end - 1)
  const upper = rowsOf(
    beside.filter(({ y, size }) => y < bar.at - size * 0.12 && y > bar.at - size * 1.3),
  ).at(-1)
  const [lower] = rowsOf(
    beside.filter(({ y, size }) => y > bar.at + size * 0.5 && y < bar.at + size * 1.6),
  )
  if (!upper || !lower || ![...upper, ...lower].every((word) => isWithin(bar, word)))
    return undefined
  const [numerator, denominator] = [lineOf(upper), lineOf(lower)]
  const { size } = numerator
  const isCentred = ({ left, right }: Fragment): boolean =>
    Math.abs(left + right - bar.start - bar.end) < size * 0.7
  const widest = Math.max(numerator.right - numerator.left, denominator.right - denominator.left)
  if (!isCentred(numerator) || !isCentred(denominator) || bar.end - bar.start > widest + size * 1.2)
    return undefined

  // A total is ruled off in just this way. Only a fraction has its line go on level with the bar.
  const touches = (start: number, end: number): boolean =>
    Math.max(start - bar.end, bar.start - end) < size * 2
  const neighbour = near.find(
    (word) =>
      touches(word.left, word.right) &&
      !isWithin(bar, word) &&
      Math.abs(word.y - bar.at - word.size * 0.27) < word.size * 0.17,
  )
  const isAlone =
    near.length === upper.length + lower.length &&
    /[\p{Sm}]/u.test(numerator.text + denominator.text)
  const isNested = between(bars, bar.at - size * 2, bar.at + size * 2).some(
    ({ start, end }) =>
      start < bar.start - 0.5 && end > bar.end + 0.5 && end - start < (bar.end - bar.start) * 2,
  )
  if (!neighbour && !isAlone && !isNested) return undefined
  const place = {
    left: bar.start,
    right: bar.end,
    y: neighbour?.y ?? bar.at + size * 0.27,
    size: neighbour?.size ?? size,
    order: neighbour?.order ?? numerator.order,
  }
  const quotient = [...grouped(numerator), { text: '/' }, ...grouped(denominator)]
  // The spaces keep 1 and ½ from reading as 11/2.
  return {
    parts: [...upper, ...lower],
    whole: withRuns({ ...numerator, ...place, after: 'space' }, [...quotient, { text: ' ' }]),
  }
}

function limitsOf(operator: Fragment, words: Fragment[]): Found {
  const { left, right, y, size } = operator
  const small = words.filter(
    (word) =>
      word.size < size * 0.85 &&
      Math.abs(word.y - y) < size * 1.7 &&
      word.right > left - size / 2 &&
      word.left < right + size / 2 &&
      Math.abs(word.order - operator.order) < 8,
  )
  if (small.length === 0) return undefined
  const limit = (parts: Fragment[], position: Run['position']): Run[] =>
    parts.length > 0 ? [{ text: lineOf(parts).text.replaceAll(' ', ''), position }] : []
  const runs = [
    ...operator.runs,
    ...limit(
      small.filter((word) => word.y > y),
      'subscript',
    ),
    ...limit(
      small.filter((word) => word.y <= y),
      'superscript',
    ),
    { text: ' ' },
  ]
  const end = Math.max(right, ...small.map((word) => word.right))
  return { parts: [operator, ...small], whole: withRuns({ ...operator, right: end }, runs) }
}

function isWithin(bar: Rule, { left, right, size }: Fragment): boolean {
  return left > bar.start - size * 0.3 && right < bar.end + size * 0.3
}

function lineOf(words: Fragment[]): Fragment {
  return joinFragments(words.toSorted((a, b) => a.left - b.left))
}

function grouped({ runs, text }: Fragment): Run[] {
  const isSimple = /^(\d+([.,]\d+)?|\p{L}+)$/u.test(text) && runs.length === 1
  return isSimple ? runs : [{ text: '(' }, ...runs, { text: ')' }]
}

function withRuns(fragment: Fragment, runs: Run[]): Fragment {
  return { ...fragment, runs, text: textOf(runs).trim() }
}
