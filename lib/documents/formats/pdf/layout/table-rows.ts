import type { Fragment } from './fragments.ts'
import { median } from './geometry.ts'
import { between, type Rule } from './rules.ts'
import { columnsOf, isFigure } from './table-columns.ts'

/** One line of a table's text, with its phrases by the column that they start in. */
interface Line {
  phrases: Fragment[]
  cells: Map<number, Fragment>
  y: number
  size: number
  /** How far it is below the line before, in sizes of its text. */
  step: number
}

/**
 * Groups lines into the rows of a table. A row has several when a cell wraps, which shows in the
 * order of drawing, in the spacing, or else in the words.
 */
export function tableRowsOf(
  given: Fragment[][],
  edges: number[],
  rules: Rule[] = [],
  headerLines = 0,
): Fragment[][][] {
  const lines = given.map((phrases, at): Line => {
    const { y = 0, size = 1 } = phrases[0] ?? {}
    const cells = new Map(
      phrases.toReversed().map((phrase) => [columnsOf(edges, phrase)[0], phrase]),
    )
    return { phrases, cells, y, size, step: (y - (given[at - 1]?.[0]?.y ?? -Infinity)) / size }
  })
  const isDrawnWithNext = drawnTogether(lines)
  const isRuledOff = lines.map(
    ({ y, size }, at) => between(rules, lines[at - 1]?.y ?? y, y - size / 2).length > 0,
  )
  const ruledSteps = lines.filter((_, at) => isRuledOff[at]).map(({ step }) => step)
  const widths = widthsOf(lines)
  const wideSteps = lines.filter(({ step, cells }, at) => at > 0 && step > 0.9 && cells.size > 1)
  const usualStep = median(wideSteps.map(({ step }) => step))

  const rows: Line[][] = []
  for (const [at, line] of lines.entries()) {
    const row = rows.at(-1)
    const isTight = line.step < usualStep - 0.12
    // Where rules part the rows, lines that are closer than any two rows are of one.
    const isInRuledRow =
      ruledSteps.length > 2 &&
      line.step < Math.min(...ruledSteps) - 0.1 &&
      figuresStacked(row ?? [], line) === 0
    // A line that is drawn with the next starts their row, unless one cell has started it already.
    const startsRow = isDrawnWithNext[at] && row?.some(({ cells }) => cells.size > 1)
    const goesOn =
      row &&
      !isRuledOff[at] &&
      (at < headerLines ||
        isInRuledRow ||
        isDrawnWithNext[at - 1] ||
        line.step < 0.85 ||
        (!startsRow && wraps(row, line, isTight, widths)))
    if (goesOn) row.push(line)
    else rows.push([line])
  }
  return rows.map((row) => row.map(({ phrases }) => phrases))
}

/** Most programs draw cell by cell, so the lines of one row are drawn in turns. */
function drawnTogether(lines: Line[]): boolean[] {
  const firsts = lines.map(({ phrases }) => Math.min(...phrases.map(({ order }) => order)))
  for (let at = firsts.length - 2; at >= 0; at -= 1)
    firsts[at] = Math.min(firsts[at] ?? 0, firsts[at + 1] ?? 0)
  let latest = -Infinity
  const together = lines.slice(0, -1).map(({ phrases }, at) => {
    latest = Math.max(latest, ...phrases.map(({ order }) => order))
    return latest > (firsts[at + 1] ?? Infinity)
  })
  // Others draw column by column, or fill in a form afterwards, which says nothing about rows.
  const stacksFigures = together.some(
    (isTogether, at) => isTogether && figuresStacked(lines.slice(at, at + 1), lines[at + 1]) > 0,
  )
  const isAll =
    together.length > 1 &&
    together.every(Boolean) &&
    lines.every(({ cells }) => cells.size > 1) &&
    lines.slice(1).every(({ phrases }) => !phrases.some(startsSmall))
  return (stacksFigures && together.filter(Boolean).length > together.length * 0.7) || isAll
    ? []
    : together
}

function wraps(row: Line[], line: Line, isTight: boolean, widths: Map<number, number>): boolean {
  if (line.step > 1.75 || figuresStacked(row, line) > 0) return false
  const pairs = [...line.cells].flatMap(([column, lower]) => {
    const upper = row.findLast(({ cells }) => cells.has(column))?.cells.get(column)
    return upper ? [{ column, upper, lower }] : []
  })
  if (pairs.some(({ upper, lower }) => upper.bold !== lower.bold)) return false
  const stub = pairs.find(({ column }) => column === 0)
  const runsOn = ({ upper, lower }: (typeof pairs)[number]): boolean =>
    /[-,]$/.test(upper.text) ||
    (startsSmall(lower) && (/^\p{Lu}/u.test(upper.text) || upper.text.includes(' ')))
  // The first word of the lower line would have fitted on the upper one, had it been its text.
  const isFull = ({ column, upper, lower }: (typeof pairs)[number]): boolean => {
    const word =
      ((lower.right - lower.left) * (lower.text.split(' ')[0]?.length ?? 0)) / lower.text.length
    return upper.right - upper.left + word + upper.size / 4 > (widths.get(column) ?? 0)
  }
  // The other cells may stand level with the last line of the first.
  if (stub && row.every(({ cells }) => cells.size === 1) && runsOn(stub)) return true
  if (stub && line.cells.size > 1)
    return (
      pairs.every(isFull) &&
      (pairs.every(runsOn) ||
        (isTight && (pairs.some(runsOn) || pairs.length < (row[0]?.cells.size ?? 0))))
    )
  if (isTight) return true
  const isWordy = (pair: (typeof pairs)[number]): boolean =>
    runsOn(pair) || (!stub && pair.upper.text.includes(' '))
  return pairs.length === line.cells.size && pairs.every((pair) => isFull(pair) && isWordy(pair))
}

/** In how many columns a number stands under a number. Numbers do not wrap. */
function figuresStacked(row: Line[], line?: Line): number {
  const hasFigure = (cells: Line['cells'], column: number): boolean =>
    isFigure(cells.get(column)?.text ?? '')
  return [...(line?.cells.keys() ?? [])].filter(
    (column) =>
      line && hasFigure(line.cells, column) && row.some(({ cells }) => hasFigure(cells, column)),
  ).length
}

function startsSmall({ text }: Fragment): boolean {
  return /^[(\p{Ll}]/u.test(text)
}

function widthsOf(lines: Line[]): Map<number, number> {
  const widths = new Map<number, number>()
  for (const [column, { left, right }] of lines.flatMap(({ cells }) =>
    cells.size > 1 ? [...cells] : [],
  )) {
    widths.set(column, Math.max(widths.get(column) ?? 0, right - left))
  }
  return widths
}
