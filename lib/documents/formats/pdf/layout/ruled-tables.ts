import { type Fragment, rowsOf } from './fragments.ts'
import { type Box, contains } from './geometry.ts'
import { between, covers, type Rule, type Rules } from './rules.ts'
import { columnAt, columnsOf, edgesOf, isFigure, isListMarker } from './table-columns.ts'
import { tableRowsOf } from './table-rows.ts'
import type { PlacedCell, Table } from './table.ts'

/** Rules that touch each other. */
export interface Lattice extends Rules {
  box: Box
}

/** Lines this close are one border, drawn double or cell by cell. */
const near = 3.5
const mostPlaces = 20_000
/** A box with more lines is the frame of a page or of an article. */
const mostLinesInCell = 30

/** The groups of rules that could be tables, the smallest first. */
export function latticesOf({ across, down }: Rules): Lattice[] {
  const touching = new Map<Rule, Rule[]>([...across, ...down].map((rule) => [rule, []]))
  for (const upright of across.length * down.length > 50 * mostPlaces * 20 ? [] : down) {
    for (const level of between(across, upright.start - near, upright.end + near)) {
      if (upright.at < level.start - near || upright.at > level.end + near) continue
      touching.get(upright)?.push(level)
      touching.get(level)?.push(upright)
    }
  }
  const isLevel = new Set(across)
  const lattices: Lattice[] = []
  for (const first of touching.keys()) {
    const group = new Set([first])
    for (const rule of group) {
      for (const other of touching.get(rule) ?? []) group.add(other)
      touching.delete(rule)
    }
    const rules = [...group].sort((a, b) => a.at - b.at)
    const lattice = {
      across: rules.filter((rule) => isLevel.has(rule)),
      down: rules.filter((rule) => !isLevel.has(rule)),
    }
    if (rules.length < 3) continue
    const [left, right] = extentOf(lattice.across, lattice.down)
    const [top, bottom] = extentOf(lattice.down, lattice.across)
    lattices.push({ ...lattice, box: { left, top, right, bottom } })
  }
  return lattices.sort((a, b) => a.box.bottom - a.box.top - (b.box.bottom - b.box.top))
}

export function isInside({ box }: Lattice, phrase: Fragment): boolean {
  return contains(box, { x: (phrase.left + phrase.right) / 2, y: middleOf(phrase) })
}

/** The table that a lattice makes of the phrases inside it, unless it is a chart or a frame. */
export function ruledTable(lattice: Lattice, phrases: Fragment[]): Table | undefined {
  const { left, top, right, bottom } = lattice.box
  const drawnEdges = innerPlaces(lattice.down, left, right)
  const drawnFloors = innerPlaces(lattice.across, top, bottom)
  if (drawnEdges.length === 0 || drawnEdges.length * drawnFloors.length > mostPlaces)
    return undefined
  const isCut = ({ left, right, size, y }: Fragment): boolean =>
    between(lattice.down, left + size / 2, right - size / 2).some((rule) =>
      covers(rule, y - size / 3),
    )
  if (phrases.filter(isCut).length > phrases.length / 4) return undefined

  const edges = [...drawnEdges, ...undrawnEdges(phrases, drawnEdges)].sort((a, b) => a - b)
  const undrawn = undrawnFloors(phrases, edges, drawnFloors)
  const floors = [...drawnFloors, ...undrawn].sort((a, b) => a - b)
  const cells = cellsOf(lattice, phrases, edges, floors, new Set(undrawn))

  const filledByRow = groupBy(cells, ({ row }) => row)
  const isTable = [...filledByRow.values()].some(({ length }) => length > 1)
  const isFrame = cells.some((cell) => cell.phrases.length > mostLinesInCell)
  return isTable && !isFrame
    ? { cells, rowCount: floors.length + 1, edges, top, bottom }
    : undefined
}

/** Columns that share a ruled one, where most of its lines leave the same gap. */
function undrawnEdges(phrases: Fragment[], drawn: number[]): number[] {
  const whole = phrases.filter((phrase) => new Set(columnsOf(drawn, phrase)).size === 1)
  return [...groupBy(whole, (phrase) => columnsOf(drawn, phrase)[0]).values()].flatMap((column) => {
    const lines = rowsOf(column)
    const parted = lines.filter(([first, second]) => second && first && !isListMarker(first.text))
    return parted.length > 2 && parted.length > lines.length * 0.6 ? edgesOf(parted) : []
  })
}

/** Rows that share a ruled one, as in a bank statement, which has no line under each entry. */
function undrawnFloors(phrases: Fragment[], edges: number[], drawn: number[]): number[] {
  const bands = [...groupBy(phrases, (phrase) => columnAt(drawn, middleOf(phrase))).values()].map(
    rowsOf,
  )
  const mostAreSingle =
    bands.length > 3 && bands.filter(({ length }) => length === 1).length >= bands.length / 2
  return bands.flatMap((lines) => {
    const rows = lines.length > 1 ? tableRowsOf(lines, edges) : []
    const records = rows
      .map((row) => row.flat())
      .filter((row) => new Set(row.map((phrase) => columnsOf(edges, phrase)[0])).size > 1)
    const figures = records.filter((row) => row.some(({ text }) => isFigure(text)))
    const least = mostAreSingle ? 3 : 2
    if (figures.length < least && records.length < least + (bands.length > 3 ? 2 : 1)) return []
    return rows
      .slice(1)
      .flatMap(([line]) => line?.slice(0, 1).map(({ y, size }) => y - size * 0.8) ?? [])
  })
}

/** The cells that hold text. One covers several places where the border between them is missing. */
function cellsOf(
  lattice: Lattice,
  phrases: Fragment[],
  edges: number[],
  floors: number[],
  undrawn: Set<number>,
): PlacedCell[] {
  const { left, top, right, bottom } = lattice.box
  const xs = middlesOf([left, ...edges, right])
  const ys = middlesOf([top, ...floors, bottom])
  const isDrawn = (rules: Rule[], at = NaN, along = NaN): boolean =>
    between(rules, at - near, at + near).some((rule) => covers(rule, along))
  const byPlace = groupBy(
    phrases,
    (phrase) =>
      columnAt(floors, middleOf(phrase)) * xs.length +
      columnAt(edges, (phrase.left + phrase.right) / 2),
  )
  const at = (row: number, column: number): Fragment[] =>
    byPlace.get(row * xs.length + column) ?? []
  const taken = new Set<number>()
  const cells: PlacedCell[] = []

  for (const [row, y] of ys.entries()) {
    for (let column = 0; column < xs.length; column += 1) {
      if (taken.has(row * xs.length + column)) continue
      const columns = [column]
      for (
        let next = column + 1;
        next < xs.length &&
        !isDrawn(lattice.down, edges[next - 1], y) &&
        !taken.has(row * xs.length + next);
        next += 1
      )
        columns.push(next)
      const isSeldomDrawn = (): boolean =>
        ys.filter((other) => isDrawn(lattice.down, edges[column], other)).length < ys.length / 3
      if (
        columns.length > 1 &&
        standApart(
          columns.map((each) => at(row, each)),
          edges,
          isSeldomDrawn,
        )
      ) {
        for (const each of columns)
          cells.push({ row, column: each, rowSpan: 1, columnSpan: 1, phrases: at(row, each) })
        column += columns.length - 1
        continue
      }

      const isOpenAbove = (next: number): boolean =>
        !undrawn.has(floors[next - 1] ?? NaN) &&
        columns.every((each) => !isDrawn(lattice.across, floors[next - 1], xs[each]))
      let rows = [row]
      for (let next = row + 1; next < ys.length && isOpenAbove(next); next += 1) rows.push(next)
      const texts = rows.map((each) => columns.flatMap((other) => at(each, other)))
      if (texts.filter((text) => text.length === 1 && isFigure(text[0]?.text ?? '')).length > 1)
        rows = [row]

      for (const each of rows) for (const other of columns) taken.add(each * xs.length + other)
      cells.push({
        row,
        column,
        rowSpan: rows.length,
        columnSpan: columns.length,
        phrases: texts.slice(0, rows.length).flat(),
      })
    }
  }
  return cells.filter((cell) => cell.phrases.length > 0)
}

/** Whether places with no border between them still hold a text each. */
function standApart(places: Fragment[][], edges: number[], isSeldomDrawn: () => boolean): boolean {
  const phrases = places.flat()
  if (phrases.some((phrase) => new Set(columnsOf(edges, phrase)).size > 1)) return false
  if (rowsOf(phrases).some(([first, second]) => first && second && !isListMarker(first.text)))
    return true
  return phrases.some(({ text }) => isFigure(text)) && isSeldomDrawn()
}

/** Where rules stand, but for those on the outside. */
function innerPlaces(rules: Rule[], start: number, end: number): number[] {
  const groups: number[][] = []
  for (const { at } of rules) {
    if (at - (groups.at(-1)?.at(-1) ?? -Infinity) > near) groups.push([])
    groups.at(-1)?.push(at)
  }
  return groups
    .map((group) => ((group[0] ?? 0) + (group.at(-1) ?? 0)) / 2)
    .filter((at) => at > start + near * 1.5 && at < end - near * 1.5)
}

function extentOf(along: Rule[], crossing: Rule[]): [number, number] {
  const places = [
    ...along.flatMap(({ start, end }) => [start, end]),
    ...crossing.map(({ at }) => at),
  ]
  return [places.reduce((a, b) => Math.min(a, b)), places.reduce((a, b) => Math.max(a, b))]
}

function middlesOf(places: number[]): number[] {
  return places.slice(1).map((place, at) => (place + (places[at] ?? place)) / 2)
}

function middleOf({ y, size }: Fragment): number {
  return y - size * 0.3
}

function groupBy<T>(items: T[], keyOf: (item: T) => number): Map<number, T[]> {
  const groups = new Map<number, T[]>()
  for (const item of items)
    if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item])
  return groups
}
