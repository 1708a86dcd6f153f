import type { Cell } from '../formats/table.ts'

/** Empty cells are `''` or holes. A merged cell stands in every place that it covers. */
type Row = readonly (Cell | undefined)[]

export const deepestHeader = 4

/** What heads a column far more often than it is a value. */
const columnWords = new Set(
  `value amount price cost total count quantity qty number date score result detail description answer
   note status type name balance weight rate salary sale unit hour revenue stock category team meaning
   definition translation comment wert preis betrag valeur prix valor precio`.split(/\s+/),
)

export function namesColumn(text: string): boolean {
  const word = /^\p{L}*/u.exec(text.toLowerCase())?.[0] ?? ''
  return columnWords.has(word) || columnWords.has(word.replace(/s$/, ''))
}

const totalLabel =
  /^((grand |sub-?)?totals?( général| general)?|sum|(gesamt|zwischen)?summe|gesamt|totale|totaal|summa|итого|всего|合計|合计|总计|小計|小计|합계):?$/i

export function isTotalLabel(text: string): boolean {
  return totalLabel.test(text)
}

/** What stands in for a number that is not known. */
export function isGap(text: string): boolean {
  return /^(n\/?a|n\.a\.|none|null|nil|nan|unknown|tb[acd]|pending|free|[-–—?.]+|[#=~].*)$/i.test(
    text,
  )
}

/** Numbers, amounts and dates: what a header is not made of. */
export function isValue(cell: Cell | undefined): boolean {
  return (
    typeof cell === 'number' ||
    /^[\s(+−-]*(?:[A-Z]{0,2}\p{Sc}|[A-Z]{3} (?=[\d,]+\.\d\d$))?[\s(+−-]*\d[\d\s.,:'/TZ+-]*[\p{Sc}%)]?$/u.test(
      cell ?? '',
    )
  )
}

function isFilled(cell: Cell | undefined): cell is Cell {
  return cell !== undefined && cell !== ''
}

function isYear(cell: Cell): boolean {
  return /^(19|20)\d\d$/.test(String(cell))
}

/** Years, months and dates can head columns, but then there are several, or text stands below. */
export function isDataRow(row: Row, next: Row | undefined): boolean {
  const filled = row.filter(isFilled)
  const values = filled.filter(isValue).map(String)
  if (values.every(isYear)) return false
  const arePeriods = values.every(
    (value, index) =>
      /^\d{4}-\d\d|^\d+[/.]\d+[/.]/.test(value) || Number(value) === Number(values[0]) + index,
  )
  if (values.length > 1 && arePeriods && !isValue(filled[0])) return false
  return row.every(
    (cell, column) =>
      !isFilled(cell) || !isFilled(next?.[column]) || isValue(cell) === isValue(next[column]),
  )
}

/** How many rows the header has that starts with the first of `rows`. */
export function headerDepth(rows: Row[]): number {
  let depth = 1
  while (depth < deepestHeader) {
    const next = rows.slice(depth - 1, depth + deepestHeader)
    if (!dividesGroups(next) && !continuesLabels(next)) break
    depth += 1
  }
  return depth
}

/** Whether `lower` goes on where `upper` stops, as "weight" or "kg" does under "Net". */
function continuesLabels([upper = [], lower = [], ...below]: Row[]): boolean {
  const [first] = below.filter((row) => row.some(isValue))
  if (!first || upper.some(isValue) || new Set(upper.filter(isFilled)).size < 2) return false
  const body = below.slice(below.indexOf(first))
  const holdsValues = (at: number): boolean =>
    isValue(first[at]) && body.every((row) => !isFilled(row[at]) || isValue(row[at]))
  const stub = first.findIndex(isFilled)
  const [above = '', name = '', next = ''] = [upper, lower, first].map((row) =>
    String(row[stub] ?? ''),
  )
  const hasOwnName = name !== '' && name !== '-' && name !== above

  const columns = [...lower.keys()].filter((at) => isFilled(lower[at]) && lower[at] !== '-')
  const isLabel = (at: number): boolean => {
    const text = String(lower[at])
    if (body.some((row) => row[at] === lower[at])) return false
    if (isYear(text)) return !hasOwnName && !isYear(first[at] ?? '')
    // A line such as "Exported by, Ann" stands over only the first few columns.
    const isCovered = isFilled(upper[at]) || !above || !hasOwnName
    return isCovered && text.length <= 40 && !/^\d/.test(text) && !isValue(text) && !isGap(text)
  }
  const overValues = columns.filter(holdsValues).map((at) => String(lower[at]))
  if (overValues.length === 0 || !columns.every(isLabel)) return false

  // A first row of data may have words for its numbers too, but then it has a name like the others.
  return (
    !hasOwnName ||
    !above ||
    holdsValues(stub) ||
    namesColumn(name) ||
    /^(id|no\.?|code)$/i.test(name) ||
    (name === name.toLowerCase() && /^\p{Ll}/u.test(name) && /^\p{Lu}/u.test(next)) ||
    overValues.every((label) => /^[([].*[)\]]$/.test(label) || namesColumn(label))
  )
}

/** Whether `lower` names the columns that `upper` groups, as Q1 and Q2 do under Budget. */
function dividesGroups([upper = [], lower = [], ...below]: Row[]): boolean {
  const labels = [...upper, ...lower].filter(isFilled)
  const isPeriod = (cell: Cell): boolean => isYear(cell) || /^\d{4}-\d\d-01$/.test(String(cell))
  if (below.length === 0 || labels.some((cell) => isValue(cell) && !isPeriod(cell))) return false
  const groups = spreadRight(upper, lower)
  const divided = [...lower.keys()].filter(
    (at) =>
      isFilled(groups[at]) &&
      groups[at] === groups[at - 1] &&
      isFilled(lower[at]) &&
      isFilled(lower[at - 1]) &&
      lower[at] !== lower[at - 1],
  )
  const isMerged = divided.some((at) => upper[at] === upper[at - 1] && isFilled(upper[at]))
  const hasStub = groups.some((label, at) => isFilled(label) && label === lower[at])
  const hasCorner = upper.findIndex(isFilled) !== lower.findIndex(isFilled)
  const headsValues = divided.some(
    (at) => !isValue(lower[at]) && below.some((row) => isValue(row[at]) && isValue(row[at - 1])),
  )
  const repeats = new Set(divided.map((at) => lower[at])).size < divided.length
  // Words that come back further down, such as Yes and No, are data.
  if (divided.some((at) => !isValue(lower[at]) && below.some((row) => row.includes(lower[at]))))
    return false
  // No one sign is enough: a title above a header, or a header above text, can show any of them.
  const signs = [isMerged, hasStub || hasCorner, headsValues, repeats]
  return signs.filter(Boolean).length > 1
}

/** A label that is not merged still heads the unlabelled columns to its right. */
function spreadRight(upper: Row, lower: Row): Row {
  const spread = Array.from({ length: Math.max(upper.length, lower.length) }, (_, at) => upper[at])
  for (let at = 1; at < spread.length; at += 1) {
    const continues =
      isFilled(lower[at]) && isFilled(lower[at - 1]) && lower[at - 1] !== upper[at - 1]
    if (!isFilled(spread[at]) && continues) spread[at] = spread[at - 1]
  }
  return spread
}

/** One name for each column, from all the rows of its header: `Budget Q1`. */
export function columnNames(header: Row[]): string[] {
  const rows = header.map((row, index) => spreadRight(row, header[index + 1] ?? []))
  return Array.from({ length: Math.max(0, ...rows.map(({ length }) => length)) }, (_, at) =>
    [...new Set(rows.map((row) => row[at]).filter(isFilled))].join(' '),
  )
}
