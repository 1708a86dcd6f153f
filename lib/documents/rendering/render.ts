import type { Block, Part } from '../blocks.ts'
import type { TextNodeInit } from '../document.ts'
import { renderGrid } from './render-grid.ts'
import { renderRecords } from './render-records.ts'
import { markerText, oneLine, renderRuns } from './render-runs.ts'

interface Heading {
  level: number
  title: string
}

/** The path is embedded with every chunk, so a paragraph styled as a heading must not swamp it. */
const longestTitle = 120
const deepestIndent = 8

/** Starts a section at each part and heading. A heading with nothing under it joins the next. */
export function renderParts(parts: Part[]): TextNodeInit[] {
  const sections: TextNodeInit[] = []
  let path: Heading[] = []

  for (const { metadata, blocks, separator = '\n\n', document } of parts) {
    let texts: string[] = []
    let hasBody = false
    let followsTable = false
    const close = (): void => {
      const text = texts.join(separator).replace(/^\n+/, '').trimEnd()
      sections.push({ ...document, text, metadata: { ...metadata, ...headingPath(path) } })
      texts = []
      hasBody = false
    }

    // A chapter runs on from page to page, but a slide or an attachment starts afresh.
    if (!(Number(metadata.page_number) > 1)) path = []
    for (const block of blocks) {
      const text = renderBlock(block)
      if (!text && block.kind !== 'verbatim') continue
      const heading = headingOf(block)
      if (heading) {
        if (hasBody) close()
        path = [...path.filter(({ level }) => level < heading.level), heading]
      } else {
        hasBody ||= /[^\s=-]/.test(text)
      }
      // The splitter knows a table by the empty lines around it.
      const isTable = block.kind === 'table'
      if (separator === '\n' && (isTable || followsTable) && text && texts.at(-1)) texts.push('')
      texts.push(text)
      followsTable = isTable
    }
    close()
  }
  return sections
}

function renderBlock(block: Block): string {
  if (block.kind === 'verbatim') return block.text
  if (block.kind === 'records') return renderRecords(block.table)
  if (block.kind === 'table') return renderGrid(block.rows, block.headerRows)
  const text = renderRuns(block.runs)
  if (block.kind !== 'item' || !text) return text
  const marker = markerText(block.marker)
  return `${'  '.repeat(Math.max(0, Math.min(block.depth, deepestIndent)))}${marker} ${text}`
}

function headingOf(block: Block): Heading | undefined {
  if (block.kind === 'verbatim') return block.heading
  if (block.kind !== 'heading') return undefined
  const title = renderRuns(block.runs.map((run) => ({ ...run, link: undefined })))
  return { level: block.level, title }
}

function headingPath(path: Heading[]): { heading_path?: string } {
  const titles = path.map(({ title }) => oneLine(title).slice(0, longestTitle).toWellFormed())
  return titles.length > 0 ? { heading_path: titles.join(' > ') } : {}
}
