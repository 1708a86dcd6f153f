import { isGap, isValue, namesColumn } from '../../tables/headers.ts'
import type { Cell, CellDetail, Table } from '../table.ts'
import { type Row, shownValues } from './sheet-rows.ts'

const mostPairs = 100
/** In characters. More would need several chunks, and each must name its columns. */
const longestUnmarked = 1000

/** What forms ask for. Down a first column, such words are labels and not data. */
const fieldWords = new Set(
  `name title date number no id address street city country postcode zip phone email website customer
   client supplier vendor company contact owner manager author department role status type reference
   version location amount total currency length width height weight colour color model year built
   datum nummer adresse ort telefon kunde firma nom ville téléphone nombre fecha dirección ciudad`.split(
    /\s+/,
  ),
)

/**
 * Whether each row is a label with its value, as on an invoice or a form. Colons or bold labels
 * show it, and so do the usual words of a form, and a second column whose cells are not of one kind.
 */
export function areLabelledValues(rows: Row[]): boolean {
  const pairs = rows.filter(({ filled }) => filled.length > 1)
  const [first] = pairs
  if (!first || pairs.length < 2 || rows.length > mostPairs) return false
  const labels = pairs.flatMap(fieldsOf).map(({ label }) => label)
  if (labels.some(isValue) || new Set(labels).size < labels.length) return false
  if (!pairs.every((row) => isShapedLike(first, row))) return false

  if (labels.filter((label) => /[:：]$/.test(label)).length > labels.length * 0.7) return true
  if (isBold(first, 1) && !pairs.every((row) => isBold(row, 1))) return false
  const headsValues = pairs.slice(1).every(({ filled }) => isValue(filled[1]))
  if (pairs.every((row) => isBold(row, 0)) && !isBold(first, 1) && !headsValues) return true
  if (pairs.some(({ filled }) => filled.length > 3)) return false
  return (!headsValues && readLikeForm(labels, String(first.filled[1]))) || holdMixedValues(pairs)
}

/**
 * Whether two columns of words could be labels with their values just as well as a table. Nothing
 * tells "Vessel, Morning Star" above "Flag, Malta" from "English, German" above "dog, Hund".
 */
export function mayBeLabelledValues(rows: Row[]): boolean {
  const [first, ...rest] = rows
  if (!first || rest.length === 0 || rows.length > mostPairs) return false
  if (rows.flatMap(shownValues).join(' | ').length > longestUnmarked) return false
  const isPair = ({ starts }: Row): boolean => starts.join() === first.starts.join()
  if (first.filled.length !== 2 || !rest.every(isPair)) return false
  const labels = rows.map(({ filled }) => filled[0])
  if (labels.some(isValue) || new Set(labels).size < labels.length) return false
  if (
    rest.filter(({ filled }) => isValue(filled[1]) || isGap(String(filled[1]))).length >
    rest.length * 0.7
  )
    return false
  const top = String(first.filled[1])
  // Programs name their columns in lower case.
  const isWrittenByProgram = first.filled.every((cell) => /^\p{Ll}\S*$/u.test(String(cell)))
  return !isBold(first, 1) && !namesField(top) && !namesColumn(top) && !isWrittenByProgram
}

/** Three cells may be a label, a value and a remark, unless the first three could be a header. */
function isShapedLike(first: Row, { filled, starts }: Row): boolean {
  if (starts[0] !== first.starts[0]) return false
  if (filled.length !== 3) return filled.length % 2 === 0
  const [label, value] = first.filled
  return (
    first.filled.length === 2 || kindOf(String(value)) !== 'words' || /[:：]$/.test(String(label))
  )
}

function isBold({ details, starts }: Row, index: number): boolean {
  return details[starts[index] ?? 0]?.isBold === true
}

function readLikeForm(labels: string[], firstValue: string): boolean {
  if (namesField(firstValue) || namesColumn(firstValue)) return false
  const fields = labels.filter(namesField).length
  return fields > 1 && fields * 3 >= labels.length
}

function namesField(label: string): boolean {
  const words = label.toLowerCase().match(/\p{L}+/gu)
  return fieldWords.has(words?.at(-1) ?? '')
}

function holdMixedValues(pairs: Row[]): boolean {
  const [top = '', ...below] = pairs.map(({ filled }) => String(filled[1]))
  const kinds = below.filter((text) => !isGap(text)).map(kindOf)
  if (kinds.length < 2 || namesColumn(top)) return false
  const share = (kind: string): number =>
    kinds.filter((each) => each === kind).length / kinds.length
  // No column is called INV-88 or ann@example.com.
  if (kindOf(top) !== 'words' && !/^(19|20)\d\d$/.test(top)) {
    return kinds.every((kind) => share(kind) < 0.7) || share('words') >= 0.7
  }
  // A column of numbers with a stray word among them is still a column.
  const [numbers, dates] = [share('number'), share('date')]
  const isVaried =
    numbers + dates > 0 && ((share('words') > 0 && kinds.length > 2) || (numbers > 0 && dates > 0))
  const isStray = new Set(kinds).size === 2 && kinds[0] === 'number'
  return isVaried && !isStray && numbers <= 0.5 && dates <= 0.5 && share('words') <= 0.8
}

function kindOf(text: string): 'date' | 'number' | 'code' | 'words' {
  if (/^\d{4}-\d\d-\d\d|^\d\d?[/.]\d\d?[/.]\d{2,4}$/.test(text)) return 'date'
  if (isValue(text) || /^\d[\d.,]* ?\p{L}{1,3}$/u.test(text)) return 'number'
  return /^\S*(\d\d|@)\S*$/.test(text) ? 'code' : 'words'
}

/** One row, with a column for each label. */
export function labelledValues(rows: Row[]): Pick<Table, 'columns' | 'rows' | 'details'> {
  const fields = rows.flatMap(fieldsOf)
  return {
    columns: fields.map(({ label }) => label.replace(/\s*[:：]$/, '')),
    rows: [fields.map(({ value }) => value)],
    details: [fields.map(({ detail }) => detail)],
  }
}

function fieldsOf(row: Row): { label: string; value: Cell; detail?: CellDetail }[] {
  const { filled, starts, details } = row
  const [label = '', value, remark] = shownValues(row)
  if (filled.length === 3) return [{ label, value: `${value} (${remark})` }]
  return filled.flatMap((cell, at) =>
    at % 2 === 1
      ? []
      : { label: String(cell), value: filled[at + 1] ?? '', detail: details[starts[at + 1] ?? -1] },
  )
}
