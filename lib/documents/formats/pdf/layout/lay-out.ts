import { alignedTablesIn } from './aligned-tables.ts'
import { regionsOf } from './columns.ts'
import { withEquations, withScripts } from './equations.ts'
import { type Fragment, phrasesOf, rowsOf } from './fragments.ts'
import { type Frame, framesOf } from './frames.ts'
import { rotation, transform } from './geometry.ts'
import type { PageContent } from './page-content.ts'
import { paragraphsOf } from './paragraphs.ts'
import { isInside, latticesOf, ruledTable } from './ruled-tables.ts'
import { type Rule, strikeThrough } from './rules.ts'
import type { Table } from './table.ts'
import { withEntries, wordsOf } from './words.ts'

/** A paragraph, or a table. One that has borders is not read by lines, and has none. */
export interface Piece {
  lines: Fragment[][]
  table?: Table
}

export interface LaidOutPage {
  /** In reading order. */
  pieces: Piece[]
  top: number
  bottom: number
}

/** Finds a page's paragraphs and tables, and the order in which they are read. */
export function layOut(content: PageContent): LaidOutPage {
  const [main, ...others] = framesOf(content).map((frame) => ({ ...frame, ...readLines(frame) }))
  if (!main) return { pieces: [], top: 0, bottom: 0 }

  // Text that is turned to fit a narrow column belongs to its cell.
  const turned = new Map(
    others.flatMap(({ angle, phrases }) =>
      (Math.round(angle - main.angle) + 720) % 180 === 90
        ? phrases.map((phrase) => [asSeenFrom(main.angle - angle, phrase), phrase] as const)
        : [],
    ),
  )
  const { pieces, inTables } = piecesOf(main, [...turned.keys()])
  const placed = new Set(inTables.map((phrase) => turned.get(phrase)))
  const rest = others.flatMap(
    (frame) =>
      piecesOf({ ...frame, phrases: frame.phrases.filter((phrase) => !placed.has(phrase)) }, [])
        .pieces,
  )
  return { pieces: [...pieces, ...rest], top: main.top, bottom: main.bottom }
}

function readLines({
  glyphs,
  rules,
  entries,
}: Frame): Pick<Frame, 'rules'> & { phrases: Fragment[] } {
  const rest = { ...rules, across: strikeThrough(glyphs, rules.across) }
  const words = withEquations(withScripts(wordsOf(glyphs), rest.across), rest)
  return { rules: rest, phrases: phrasesOf(withEntries(words, entries), rules.down) }
}

function asSeenFrom(degrees: number, phrase: Fragment): Fragment {
  const { left, right, size } = phrase
  const { x, y } = transform(rotation(-degrees), (left + right) / 2, phrase.y - size * 0.3)
  return { ...phrase, left: x - size / 4, right: x + size / 4, y: y + size * 0.3, after: 'space' }
}

function piecesOf(
  { rules, phrases: all }: ReturnType<typeof readLines>,
  turned: Fragment[],
): { pieces: Piece[]; inTables: Fragment[] } {
  // While columns are put in order, a phrase as wide as a table stands in for it.
  const tables = new Map<Fragment, Table>()
  const inTables: Fragment[] = []
  let phrases = all
  for (const lattice of latticesOf(rules)) {
    const inside = phrases.filter((phrase) => isInside(lattice, phrase))
    const [first] = inside
    if (!first || inside.some((phrase) => tables.has(phrase))) continue
    const sideways = turned.filter((phrase) => isInside(lattice, phrase))
    const table = ruledTable(lattice, [...inside, ...sideways])
    if (!table) continue
    const { left, right, top } = lattice.box
    const standIn = { ...first, left, right, y: top + first.size * 0.6, text: 'a table of text' }
    tables.set(standIn, table)
    inTables.push(...sideways)
    phrases = [...phrases.filter((phrase) => !isInside(lattice, phrase)), standIn]
  }
  return {
    pieces: regionsOf(phrases).flatMap((region) => regionPieces(region, tables, rules.across)),
    inTables,
  }
}

function regionPieces(region: Fragment[], tables: Map<Fragment, Table>, across: Rule[]): Piece[] {
  const pieces: Piece[] = []
  let lines: Fragment[][] = []
  const close = (): void => {
    for (const stretch of alignedTablesIn(lines, across)) {
      pieces.push(
        ...(stretch.table ? [stretch] : paragraphsOf(stretch.lines).map((own) => ({ lines: own }))),
      )
    }
    lines = []
  }
  for (const row of rowsOf(region)) {
    const text = row.filter((phrase) => !tables.has(phrase))
    if (text.length > 0) lines.push(text)
    for (const table of row.flatMap((phrase) => tables.get(phrase) ?? [])) {
      close()
      pieces.push({ lines: [], table })
    }
  }
  close()
  return pieces
}
