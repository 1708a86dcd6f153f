import type { Fragment } from './fragments.ts'
import { between, covers, type Rule } from './rules.ts'
import {
  bridges,
  columnAt,
  columnsOf,
  edgesOf,
  isFigure,
  overlap,
  widthOf,
} from './table-columns.ts'
import { tableRowsOf } from './table-rows.ts'
import type { PlacedCell, Table } from './table.ts'

type Line = Fragment[]

const mostHeaderLines = 4

/** Makes a table of lines whose columns show only by standing under each other. */
export function tableOf(lines: Line[], across: Rule[], knownEdges?: number[]): Table {
  const headerLines = knownEdges ? 0 : headerLinesOf(lines)
  const [top = [], ...below] = lines
  const names = below
    .slice(0, headerLines - 1)
    .flat()
    .sort((a, b) => a.left - b.left)
  const hasGroups = headerLines > 1 && groupsColumns(top, names)
  const rest = hasGroups ? below : lines
  const edges = knownEdges ?? edgesOf(rest, headerLines - Number(hasGroups))

  const [first = 0, last = 0] = [top[0]?.y, lines.at(-1)?.[0]?.y]
  const width = Math.max(...lines.map(widthOf))
  const rules = between(across, first, last).filter(
    (rule) => rule.end - rule.start > width * 0.7 && edges.some((edge) => covers(rule, edge)),
  )
  const rows = tableRowsOf(rest, edges, rules, headerLines - Number(hasGroups)).map((row) =>
    row.flat(),
  )
  const cells: PlacedCell[] = []
  let rowCount = Number(hasGroups)
  for (const row of rows) {
    const { spanning, parts } = partsOf(row, edges)
    cells.push(
      ...cellsIn(spanning, rowCount, edges).map((cell) => ({ ...cell, rowSpan: parts.length })),
    )
    for (const part of parts) cells.push(...cellsIn(part, rowCount++, edges))
  }
  const underlines = between(across, first, names[0]?.y ?? first)
  return {
    cells: hasGroups
      ? [...groupCells(top, names, rest.flat(), edges, underlines), ...cells]
      : cells,
    rowCount,
    edges,
    top: first - (top[0]?.size ?? 0),
    bottom: last,
  }
}

/** The first lines that are bold over a body that is not, or that are words over numbers. */
function headerLinesOf(lines: Line[]): number {
  const isLabel = ({ text }: Fragment): boolean =>
    !isFigure(text) || /^(19|20)\d\d$|^[QHqh]\d( \d+)?$/.test(text)
  const bold = lines.findIndex((line) => !line.every((phrase) => phrase.bold))
  if (bold > 0 && bold <= mostHeaderLines) return bold
  const words = lines.findIndex((line) => !line.every(isLabel))
  const [top = [], second = [], third = []] = lines
  // The name of the first column may stand between the two lines.
  const isBeside = second.length === 1 && (second[0]?.right ?? 0) < (third[0]?.left ?? 0)
  const names = [...second, ...(words > 2 && isBeside ? third : [])].sort((a, b) => a.left - b.left)
  const isGrouped = words !== 1 && words !== 0 && lines.length > 2 && groupsColumns(top, names)
  return isGrouped ? (names.length > second.length ? 3 : 2) : 1
}

/** Budget and Actual, over Q1, Q2, Q1 and Q2. */
function groupsColumns(top: Line, names: Line): boolean {
  const repeats = new Set(names.map(({ text }) => text)).size < names.length - 1
  const isBetween = (phrase: Fragment): boolean =>
    !names.some((name) => overlap(phrase, name)) &&
    phrase.left > (names[0]?.right ?? 0) &&
    phrase.right < (names.at(-1)?.left ?? 0)
  return top.length < names.length && (repeats || bridges(top, names) || top.some(isBetween))
}

/**
 * Text in the middle of several rows ties their lines together. If it was drawn cell by cell, each
 * return to the left starts one of those rows.
 */
function partsOf(row: Fragment[], edges: number[]): { spanning: Fragment[]; parts: Fragment[][] } {
  const columnOf = (phrase: Fragment): number => columnsOf(edges, phrase)[0]
  const drawn = row.toSorted((a, b) => a.order - b.order)
  const starts = drawn.flatMap((phrase, at) =>
    at > 0 && columnOf(phrase) < columnOf(drawn[at - 1] ?? phrase) ? [{ phrase, at }] : [],
  )
  const firstOwn = Math.min(...starts.map(({ phrase }) => columnOf(phrase)))
  const spanning = drawn.filter((phrase) => columnOf(phrase) < firstOwn)
  const own = drawn[spanning.length]
  const isInMiddle =
    own &&
    spanning.every((phrase, at) => phrase === drawn[at]) &&
    spanning.some(({ y }) => y > own.y + 1)
  if (starts.length === 0 || !isInMiddle) return { spanning: [], parts: [row] }
  const cuts = [spanning.length, ...starts.map(({ at }) => at)]
  return { spanning, parts: cuts.map((cut, at) => drawn.slice(cut, cuts[at + 1])) }
}

function cellsIn(phrases: Fragment[], row: number, edges: number[]): PlacedCell[] {
  const cells: PlacedCell[] = []
  for (const phrase of phrases.toSorted((a, b) => a.left - b.left)) {
    const [column, last] = columnsOf(edges, phrase)
    const previous = cells.at(-1)
    if (previous?.column === column) {
      previous.phrases.push(phrase)
      continue
    }
    // A long text may run on into the next column, and still leave room for that one's own.
    if (previous) previous.columnSpan = Math.min(previous.columnSpan, column - previous.column)
    // A sentence that runs across columns is no value of each.
    const columnSpan = phrase.text.length > 30 ? 1 : last - column + 1
    cells.push({ row, column, rowSpan: 1, columnSpan, phrases: [phrase] })
  }
  return cells
}

/** A cell for each phrase of `top`, as wide as the columns that it heads. */
function groupCells(
  top: Line,
  names: Line,
  body: Fragment[],
  edges: number[],
  underlines: Rule[],
): PlacedCell[] {
  const count = edges.length + 1
  const extents = Array.from({ length: count }, (_, column) => {
    const own = body.filter((phrase) => columnsOf(edges, phrase).every((each) => each === column))
    return {
      left: Math.min(...own.map(({ left }) => left)),
      right: Math.max(...own.map(({ right }) => right)),
    }
  })
  const columnOf = ({ left, right }: Fragment): number => columnAt(edges, (left + right) / 2)
  const groups = top.filter((phrase) => columnsOf(edges, phrase)[1] > 0)
  const repeated = names.find((name, at) =>
    names.slice(at + 1).some(({ text }) => text === name.text),
  )
  const starts = names.filter(({ text }) => text === repeated?.text).map(columnOf)
  let free = 1

  const spanOf = (phrase: Fragment, at: number): [number, number] => {
    const rule = underlines.find(
      (each) =>
        groups.every(
          (other) => covers(each, (other.left + other.right) / 2) === (other === phrase),
        ) && each.start > (extents[0]?.right ?? 0) - 1,
    )
    if (rule)
      return [columnAt(edges, rule.start + phrase.size), columnAt(edges, rule.end - phrase.size)]
    const [start, period = 0] = [starts[at], (starts[1] ?? 0) - (starts[0] ?? 0)]
    if (start !== undefined && starts.length === groups.length)
      return [start, (starts[at + 1] ?? Math.min(count, start + period)) - 1]
    const next = groups[at + 1]
    const [own, end] = [columnOf(phrase), next ? columnOf(next) : count]
    if (own === free && Math.abs((extents[own]?.left ?? 0) - phrase.left) < 1.5)
      return [own, end - 1]
    // Of the spans that it is centred on, one that leaves no column without a group is likelier.
    const misfit = ([from, to]: [number, number]): number =>
      Math.abs(
        (extents[from]?.left ?? 0) + (extents[to]?.right ?? 0) - phrase.left - phrase.right,
      ) +
      (from - free) * phrase.size
    const spans = extents.flatMap((_, from) => extents.map((_, to): [number, number] => [from, to]))
    return (
      spans
        .filter(([from, to]) => from >= free && from <= own && to > from && to >= own && to < end)
        .sort((a, b) => misfit(a) - misfit(b))[0] ?? [own, own]
    )
  }
  const cells = groups.map((phrase, at) => {
    const [from, to] = spanOf(phrase, at)
    const column = Math.min(Math.max(from, free), count - 1)
    free = Math.max(column, to) + 1
    return { row: 0, column, rowSpan: 1, columnSpan: free - column, phrases: [phrase] }
  })
  return cellsWithoutOverlap([
    ...cellsIn(
      top.filter((phrase) => !groups.includes(phrase)),
      0,
      edges,
    ),
    ...cells,
  ])
}

/** Two that claim one column share a cell, so that no text is lost. */
function cellsWithoutOverlap(cells: PlacedCell[]): PlacedCell[] {
  const kept: PlacedCell[] = []
  for (const cell of cells) {
    const last = kept.at(-1)
    if (last && cell.column < last.column + last.columnSpan) last.phrases.push(...cell.phrases)
    else kept.push(cell)
  }
  return kept
}
