import { type Block, paragraph, type Part } from '../blocks.ts'
import { renderRuns } from '../rendering/render-runs.ts'
import { isValue } from '../tables/headers.ts'
import { runsOf } from './paragraphs.ts'

export interface Box {
  left: number
  top: number
  right: number
  bottom: number
}

export interface Shape {
  blocks: Block[]
  box?: Box
  isTitle?: boolean
}

type Placed = Shape & { box: Box }
type Axis = readonly ['left', 'right'] | readonly ['top', 'bottom']

const across = ['left', 'right'] as const
const down = ['top', 'bottom'] as const
/** Past this a slide is a drawing, with no order to find. */
const mostShapes = 500

export function slidePart(index: number, shapes: Shape[], notes: Block[]): Part {
  const title = shapes.find(({ isTitle, blocks }) => isTitle && blocks.length > 0)
  const heading: Block[] = title ? [{ kind: 'heading', level: 1, runs: runsOf(title.blocks) }] : []
  const body = groupOf(shapes.filter((shape) => shape !== title)).blocks
  const [first, ...rest] = notes
  const spoken: Block[] =
    first?.kind === 'paragraph'
      ? [{ ...first, runs: [{ text: 'Speaker notes: ' }, ...first.runs] }, ...rest]
      : [paragraph('Speaker notes:'), ...notes]
  const gap: Block = { kind: 'verbatim', text: '' }
  return {
    metadata: { slide_number: index + 1 },
    blocks: [...heading, ...body, ...(first ? [gap, ...spoken] : [])],
    separator: '\n',
  }
}

/** Shapes as one, in the order that a person reads them. A file stores them as they were drawn. */
export function groupOf(shapes: Shape[]): Shape {
  const filled = shapes.filter(({ blocks }) => blocks.length > 0)
  const placed = filled.filter(isPlaced)
  if (placed.length === 0 || filled.length > mostShapes)
    return { blocks: filled.flatMap(({ blocks }) => blocks) }
  const loose = filled.filter((shape) => !isPlaced(shape))
  const edge = (side: keyof Box, outermost: typeof Math.min): number =>
    outermost(...placed.map(({ box }) => box[side]))
  return {
    blocks: [...inReadingOrder(placed), ...loose].flatMap(({ blocks }) => blocks),
    box: {
      left: edge('left', Math.min),
      top: edge('top', Math.min),
      right: edge('right', Math.max),
      bottom: edge('bottom', Math.max),
    },
  }
}

function isPlaced(shape: Shape): shape is Placed {
  return shape.box !== undefined && Object.values(shape.box).every(Number.isFinite)
}

export function boxAt(left: number, top: number, width: number, height: number): Box {
  return { left, top, right: left + width, bottom: top + height }
}

/** Column by column where there are columns, so that a text stays under its heading. */
function inReadingOrder(shapes: Placed[]): Placed[] {
  if (shapes.length < 2) return shapes
  const [columns, rows] = [cut(shapes, across), cut(shapes, down)]
  // A lone shape above or below the rest is no column, though nothing may lie under it.
  const besideOthers = new Set(rows.filter((row) => row.length > 1).flat())
  const areColumns =
    columns.length > 1 && columns.every((column) => column.some((shape) => besideOthers.has(shape)))
  if (areColumns && !readsAcross(columns, rows)) {
    return (isRightToLeft(shapes) ? columns.reverse() : columns).flatMap(inReadingOrder)
  }
  if (rows.length === 1)
    return shapes.toSorted((a, b) => a.box.top - b.box.top || a.box.left - b.box.left)
  const bands = bandsOf(rows)
  return (areColumns || bands.length === 1 ? rows : bands).flatMap(inReadingOrder)
}

/** The groups that empty strips divide shapes into. Boxes are roomier than their text. */
function cut(shapes: Placed[], [start, end]: Axis): Placed[][] {
  const groups: Placed[][] = []
  let reach = -Infinity
  for (const shape of shapes.toSorted((a, b) => a.box[start] - b.box[start])) {
    const slack = (shape.box[end] - shape.box[start]) * 0.08
    if (shape.box[start] + slack >= reach) groups.push([])
    groups.at(-1)?.push(shape)
    reach = Math.max(reach, shape.box[end] - slack)
  }
  return groups
}

/** Joins the rows that lie between two wide shapes and share their columns. */
function bandsOf(rows: Placed[][]): Placed[][] {
  const bands: Placed[][] = []
  for (const row of rows) {
    const last = bands.at(-1) ?? []
    const [before, after] = [cut(last, across).length, cut([...last, ...row], across).length]
    if (before > 1 && after > 1 && after <= before) last.push(...row)
    else bands.push([...row])
  }
  return bands
}

/** Labels with something beside each, such as the times and topics of an agenda. */
function readsAcross([labels = [], beside = []]: Placed[][], rows: Placed[][]): boolean {
  if (rows.length < 2 || labels.length !== rows.length || beside.length !== rows.length)
    return false
  const width = (column: Placed[]): number =>
    Math.max(...column.map(({ box }) => box.right - box.left))
  const [left, right] = [labels.map(textIn), beside.map(textIn)]
  return (
    left.every((text) => text.endsWith(':')) ||
    left.every(isValue) !== right.every(isValue) ||
    (width(labels) < width(beside) * 0.6 && labels.every(({ blocks }) => blocks.length === 1))
  )
}

function isRightToLeft(shapes: Placed[]): boolean {
  return shapes.every((shape) => /^\P{L}*[\p{sc=Arabic}\p{sc=Hebrew}]/u.test(textIn(shape)))
}

function textIn({ blocks }: Shape): string {
  return renderRuns(runsOf(blocks))
}
