import type { Fragment } from './fragments.ts'
import { median } from './geometry.ts'
import type { Rule } from './rules.ts'
import { bridges, columnsOf, isFigure, isListMarker, widthOf } from './table-columns.ts'
import type { Table } from './table.ts'
import { tableOf } from './unruled-table.ts'

type Line = Fragment[]

/** Some lines of a region, and the table that they make, if they do. */
export interface Stretch {
  lines: Line[]
  table?: Table
}

/** A map or a chart has more, scattered everywhere. */
const mostPhrases = 6000

/** Cuts a region into tables that have no borders between their columns, and what is between. */
export function alignedTablesIn(lines: Line[], across: Rule[]): Stretch[] {
  const stretches: Stretch[] = []
  let done = 0
  for (let first = 0; first < lines.length; first += 1) {
    if (!isTabular(lines[first])) continue
    const last = lastLineOf(lines, first)
    let start = first
    while (
      start > done &&
      first - start < 2 &&
      leadsInto(lines[start - 1], lines.slice(start, last + 1))
    )
      start -= 1
    const own = lines.slice(start, last + 1)
    const table = own.flat().length <= mostPhrases ? tableOf(own, across) : undefined
    if (table && isCredible(table)) {
      stretches.push({ lines: lines.slice(done, start) }, { lines: own, table })
      done = last + 1
    }
    first = last
  }
  return [...stretches, { lines: lines.slice(done) }].filter((stretch) => stretch.lines.length > 0)
}

/** An item of a list and a label with its value have a gap too. */
function isTabular([first, second, third]: Line = []): boolean {
  if (!first || !second || /[:：]$/.test(first.text)) return false
  return Boolean(third) || !isListMarker(first.text) || isFigure(second.text)
}

function lastLineOf(lines: Line[], first: number): number {
  // What is known of the columns so far.
  let fullest = lines[first] ?? []
  let latest = Math.max(...ordersOf(fullest))
  let last = first
  const steps: number[] = []
  for (let at = first + 1; at < lines.length && at - last < 10; at += 1) {
    const line = lines[at] ?? []
    const step = stepBetween(lines[at - 1], line)
    const isApart = step > Math.max(2, Math.max(0, ...steps.slice(-9)) * 1.3)
    const fits = !bridges(line, fullest) && !bridges(fullest, line)
    const wasDrawnInside =
      Math.min(...ordersOf(line)) < latest && step < 1.75 && !bridges(line, fullest)
    const scale = (line[0]?.size ?? 0) / (fullest[0]?.size ?? 1)
    if (step > 5 || scale > 1.12 || scale < 0.66) break
    if (isTabular(line)) {
      const isAnother = !fits || (at - first > 2 && isHeader(line, lines[at - 1]))
      if (isApart && isAnother && step > (at - first > 2 ? 2 : 2.8)) break
      if (line.length >= fullest.length) fullest = line
      last = at
    } else if (
      wasDrawnInside ||
      (last === at - 1 && endsCell(line, lines.slice(first, at), steps))
    ) {
      last = at
    } else if (isApart && step > 2.8) {
      break
    } else if (bridges(line, fullest)) {
      // A heading inside a table may reach into a second column. A line of prose crosses it all.
      if (widthOf(line) > widthOf(fullest) * 0.6 || last < at - 1 || !isTabular(lines[at + 1]))
        break
    }
    latest = Math.max(latest, ...ordersOf(line))
    steps.push(step)
  }
  return last
}

/** Whether a line with one phrase is the end of a cell in the lines above it. */
function endsCell(line: Line, above: Line[], steps: number[]): boolean {
  const [phrase] = line
  const step = stepBetween(above.at(-1), line)
  if (!phrase || step > 1.5 || above.slice(-12).some((other) => bridges(line, other))) return false
  const left = Math.min(...above.slice(-12).map(([stub]) => stub?.right ?? Infinity))
  return /^[(\p{Ll}]/u.test(phrase.text) || phrase.left > left || step < median(steps) - 0.12
}

/** A line alone above a table is part of it if it stands over later columns, as their header. */
function leadsInto(line: Line | undefined, table: Line[]): boolean {
  const [first = [], second = []] = table
  const stubEnd = Math.min(first[0]?.right ?? 0, second[0]?.right ?? Infinity)
  const step = stepBetween(line, first)
  const [phrase] = line ?? []
  if (!phrase || line?.length !== 1 || phrase.size > (first[0]?.size ?? 0) * 1.05) return false
  if (step < 0.85) return !bridges(line, second)
  return (
    step < 1.9 && phrase.left > stubEnd && widthOf(line) < Math.max(...table.map(widthOf)) * 0.5
  )
}

function ordersOf(line: Line): number[] {
  return line.map(({ order }) => order)
}

/** Justified prose and labels in a drawing have gaps too, but not under each other. */
function isCredible({ cells, edges, rowCount }: Table): boolean {
  const records = Array.from({ length: rowCount }, () => 0)
  for (const { row } of cells) records[row] = (records[row] ?? 0) + 1
  const count = records.filter((filled) => filled > 1).length
  if (
    edges.length === 0 ||
    count < 2 ||
    (count < 3 &&
      edges.length < 2 &&
      rowCount === cells.flatMap(({ phrases }) => phrases).length / 2)
  )
    return false
  const crosses = (phrase: Fragment): boolean => new Set(columnsOf(edges, phrase)).size > 1
  const crossing = cells.filter(({ row, phrases }) => row > 0 && phrases.some(crosses))
  if (crossing.length > cells.length / 4) return false

  // Two lines cannot show much alignment, least of all under a centred header.
  if (count === 2 && edges.length > 1 && cells.length === 2 * (edges.length + 1)) return true
  const isAligned = (column: number): boolean => {
    const phrases = cells
      .filter(
        (cell) => cell.column === column && cell.columnSpan === 1 && (cell.row > 0 || count < 3),
      )
      .flatMap((cell) => cell.phrases)
    return [0, 0.5, 1].some((share) => {
      const places = phrases.map(({ left, right }) => left + (right - left) * share)
      const usual = median(places)
      return places.filter((place) => Math.abs(place - usual) < 2.5).length > places.length * 0.55
    })
  }
  return edges.filter((_, at) => isAligned(at + 1)).length >= edges.length * 0.5
}

function isHeader(line: Line, above: Line = []): boolean {
  return line.every(({ bold, text }) => bold && !isFigure(text)) && !above.some(({ bold }) => bold)
}

/** How far `lower` is below `upper`, in sizes of its text. */
function stepBetween([upper]: Line = [], [lower]: Line = []): number {
  return upper && lower ? (lower.y - upper.y) / lower.size : Infinity
}
