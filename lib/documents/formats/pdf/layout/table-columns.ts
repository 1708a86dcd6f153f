import type { Fragment } from './fragments.ts'

/** The phrases between two edges by their line, and the edge on their left. */
interface Column {
  edge?: number
  lines: Map<number, Fragment>
}

const sign = /^[\p{Sc}(]$/u
const unit = /^[%)]$/

export function isFigure(text: string): boolean {
  return /\d/.test(text) && !/\p{L}{2}/u.test(text)
}

export function isListMarker(text: string): boolean {
  return /^(?:[^\p{L}\p{N}]|o|\(?(?:\d{1,3}|[a-z]|[ivxl]+)[.)]|\[\d+\]|\d+(?:\.\d+)+\.?)$/iu.test(
    text,
  )
}

/** The column that `x` is in, given the edges between columns. */
export function columnAt(edges: number[], x: number): number {
  const next = edges.findIndex((edge) => edge > x)
  return next === -1 ? edges.length : next
}

/** The first and last column that a phrase reaches into. */
export function columnsOf(edges: number[], { left, right }: Fragment): [number, number] {
  const slack = Math.min(1, (right - left) / 2)
  return [columnAt(edges, left + slack), columnAt(edges, right - slack)]
}

/**
 * Finds the edges between the columns of some rows: places that more rows leave open between two
 * phrases than write across, as a cell that spans columns does.
 */
export function edgesOf(rows: Fragment[][], headerLines = 1): number[] {
  const phrases = rows.flat()
  const places = [...new Set(phrases.flatMap(({ left, right }) => [left, right]))].sort(
    (a, b) => a - b,
  )
  const indexOf = new Map(places.map((x, index) => [x, index]))
  const strips = places
    .slice(1)
    .map((end, at) => ({ start: places[at] ?? end, end, written: 0, open: 0 }))
  const stripsIn = (left: number, right: number): typeof strips =>
    strips.slice(indexOf.get(left), indexOf.get(right))
  const gaps = rows.flatMap((row) =>
    row.slice(1).map(({ left }, at) => stripsIn(row[at]?.right ?? left, left)),
  )
  for (const { left, right } of phrases)
    for (const strip of stripsIn(left, right)) strip.written += 1
  for (const gap of gaps) for (const strip of gap) strip.open += 1

  const clearest = gaps.flatMap((gap) => {
    const least = gap.reduce((fewest, { written }) => Math.min(fewest, written), Infinity)
    const best = gap.filter(({ written }) => written === least)
    return least === 0 ? best : best.sort((a, b) => b.end - b.start - (a.end - a.start)).slice(0, 1)
  })
  const edges = [...new Set(clearest)]
    .filter(({ start, end, written, open }) => open > written && end - start > (written ? 0 : 1))
    .map(({ start, end }) => (start + end) / 2)
  return withoutFalseEdges(
    edges.sort((a, b) => a - b),
    rows,
    headerLines,
  )
}

/** Drops each edge whose two sides are one column. */
function withoutFalseEdges(edges: number[], rows: Fragment[][], headerLines: number): number[] {
  const columns = Array.from({ length: edges.length + 1 }, (_, at): Column => ({
    edge: edges[at - 1],
    lines: new Map(),
  }))
  for (const [index, row] of rows.entries()) {
    for (const phrase of row) {
      const [first, last] = columnsOf(edges, phrase)
      if (first === last) columns[first]?.lines.set(index, phrase)
    }
  }
  const bodyOf = ({ lines }: Column): Fragment[] =>
    [...lines].flatMap(([row, phrase]) => (row < headerLines ? [] : phrase))
  const hasHeader = (column: Column): boolean => bodyOf(column).length < column.lines.size
  const holdsOnly = (column: Column, pattern: RegExp): boolean =>
    bodyOf(column).length > 0 && bodyOf(column).every(({ text }) => pattern.test(text))
  const merge = (isOne: (left: Column, right: Column) => boolean): void => {
    for (let at = 1; at < columns.length; at += 1) {
      const [left, right] = [columns[at - 1], columns[at]]
      if (!left || !right || !isOne(left, right)) continue
      left.lines = new Map([...left.lines, ...right.lines])
      columns.splice(at--, 1)
    }
  }

  // Of two edges with nothing between them, the one that fewer phrases cross is kept.
  for (let at = columns.length - 2; at > 0; at -= 1) {
    const [column, next] = [columns[at], columns[at + 1]]
    if (!column || !next || column.lines.size > 0) continue
    const crossings = (edge = 0): number =>
      rows.flat().filter(({ left, right }) => left < edge && right > edge).length
    if (crossings(column.edge) < crossings(next.edge)) next.edge = column.edge
    columns.splice(at, 1)
  }
  merge(
    (left, right) =>
      left.lines.size === 0 ||
      right.lines.size === 0 ||
      holdsOnly(left, sign) ||
      holdsOnly(right, unit),
  )
  // A header may be set to the left and its numbers to the right, or in the middle over words.
  const lacksBody = (column: Column): boolean => bodyOf(column).length === 0
  merge(
    (left, right) =>
      (lacksBody(left) && !hasHeader(right)) || (lacksBody(right) && !hasHeader(left)),
  )
  // A lone text between two columns that are empty beside it spans both.
  for (let at = columns.length - 2; at > 0; at -= 1) {
    const [left, column, right] = columns.slice(at - 1, at + 2)
    const [[row, phrase] = []] = column?.lines ?? []
    if (
      !left ||
      !right ||
      !phrase ||
      row === undefined ||
      column?.lines.size !== 1 ||
      row < headerLines
    )
      continue
    if (left.lines.has(row) || right.lines.has(row)) continue
    right.edge = (phrase.left + phrase.right) / 2
    columns.splice(at, 1)
  }
  return columns.flatMap(({ edge }) => edge ?? [])
}

/** Whether a phrase of `line` stands over two of `other`. */
export function bridges(line: Fragment[], other: Fragment[]): boolean {
  return line.some((phrase) => other.filter((each) => overlap(phrase, each)).length > 1)
}

export function overlap(a: Fragment, b: Fragment): boolean {
  return a.left < b.right && b.left < a.right
}

export function widthOf(line: Fragment[]): number {
  return (line.at(-1)?.right ?? 0) - (line[0]?.left ?? 0)
}
