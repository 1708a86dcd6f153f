import type { Block, Run } from '../blocks.ts'
import { renderRecords } from '../rendering/render-records.ts'
import { markerText, renderRuns } from '../rendering/render-runs.ts'

/** Blocks as the content of one cell or heading. */
export function runsOf(blocks: Block[]): Run[] {
  return blocks.flatMap((block): Run[] => {
    if (block.kind === 'records') return [{ text: `${renderRecords(block.table)} ` }]
    if (block.kind === 'verbatim') return [{ text: `${block.text} ` }]
    if (block.kind === 'table') {
      return block.rows
        .flatMap((row, index) =>
          row.flatMap(({ runs }, at) => [
            { text: at > 0 ? ', ' : index > 0 ? '; ' : '' },
            ...trimmed(runs),
          ]),
        )
        .concat({ text: ' ' })
    }
    const marker = block.kind === 'item' ? [{ text: `${markerText(block.marker)} ` }] : []
    return [...marker, ...block.runs, { text: ' ' }]
  })
}

function trimmed(runs: Run[]): Run[] {
  return runs.slice(0, runs.findLastIndex(({ text }) => text.trim()) + 1)
}

/** A paragraph of a word processor. A heading keeps its number, but not a bullet. */
export function paragraphBlock(
  runs: Run[],
  { level, marker, depth = 0 }: { level?: number; marker?: string; depth?: number },
): Block[] {
  if (!runs.some(({ text }) => text.trim())) {
    // A numbered cell or a line "Article 4" may hold nothing but its number.
    if (!marker || !/[\p{L}\p{N}]/u.test(marker)) return []
    return paragraphBlock([{ text: marker }], { level })
  }
  if (level === undefined)
    return [marker ? { kind: 'item', marker, depth, runs } : { kind: 'paragraph', runs }]
  const number = marker && /[\p{L}\p{N}]/u.test(marker) ? [{ text: `${marker.trim()} ` }] : []
  return [{ kind: 'heading', level, runs: [...number, ...runs] }]
}

/** Page headers and footers, each once. One that holds nothing but a page number is left out. */
export function distinctMargins(margins: Block[][]): Block[] {
  const byText = new Map(margins.map((blocks) => [renderRuns(runsOf(blocks)), blocks]))
  return [...byText]
    .filter(([text]) => /\p{L}/u.test(text))
    .flatMap(([, blocks]) => blocks)
    .map((block) => (block.kind === 'heading' ? { kind: 'paragraph', runs: block.runs } : block))
}

/** Keeps a typed 2 and the fraction ¾ after it from reading as 23/4. */
export function equationAfter(runs: Run[], equation: string): string {
  return /\d/.test(runs.at(-1)?.text.at(-1) ?? '') && /^\d/.test(equation)
    ? ` ${equation}`
    : equation
}

/** The text of a shape that is a link as a whole, such as a button on a slide. */
export function linkedTo(address: string | undefined, blocks: Block[]): Block[] {
  const last = blocks.at(-1)
  if (!address || !last || !('runs' in last)) return blocks
  const runs = last.runs.map((run) => ({ ...run, link: run.link ?? address }))
  return blocks.with(-1, { ...last, runs })
}
