import {
  Document as WordDocument,
  HeadingLevel,
  type INumberingOptions,
  type IParagraphOptions,
  type IRunOptions,
  Packer,
  Paragraph,
  Table,
  TableCell,
  TableRow,
} from 'docx'
import { codeFont, isRightToLeft, runsOf, textRun } from './word-runs.ts'

type Block = Paragraph | Table

/** How the blocks inside an element are written. */
interface Place {
  /** Steps of indentation. */
  depth: number
  run?: IRunOptions
  paragraph?: IParagraphOptions
  /** The bullet or number that the next paragraph takes. */
  marker?: { next?: IParagraphOptions['numbering'] }
}

const blockTags =
  'p, div, h1, h2, h3, h4, h5, h6, ul, ol, li, dl, dt, dd, table, pre, blockquote, hr, section, article, aside, header, footer, main, nav, figure, figcaption, address, details'

// Word measures in twentieths of a point.
const indentStep = 425
const textWidth = 9000

/** A Word file with a document's text and structure. It takes no styles and no pictures. */
export function toWord(page: Document, title: string): Promise<Blob> {
  for (const element of page.querySelectorAll('style, [hidden]')) element.remove()
  const writer = new BlockWriter()
  const children = writer.blocksIn(page.body, { depth: 0 })
  const heading = (size: number) => ({
    run: { size, bold: true },
    paragraph: { keepNext: true, spacing: { before: 280, after: 120 } },
  })
  const file = new WordDocument({
    title,
    creator: '',
    styles: {
      default: {
        document: { run: { font: 'Calibri', size: 22 }, paragraph: { spacing: { after: 140 } } },
        heading1: heading(36),
        heading2: heading(30),
        heading3: heading(26),
        heading4: heading(22),
      },
    },
    numbering: { config: writer.lists },
    sections: [{ children }],
  })
  return Packer.toBlob(file)
}

class BlockWriter {
  /** Each list is numbered on its own, or the second would count on from the first. */
  readonly lists: INumberingOptions['config'][number][] = []

  blocksIn(parent: Element, place: Place): Block[] {
    const blocks: Block[] = []
    let inline: Node[] = []
    for (const node of parent.childNodes) {
      if (node instanceof Element && (node.matches(blockTags) || node.querySelector(blockTags))) {
        blocks.push(...paragraphOf(inline, place), ...this.#blocksOf(node, place))
        inline = []
      } else inline.push(node)
    }
    return [...blocks, ...paragraphOf(inline, place)]
  }

  #blocksOf(element: Element, place: Place): Block[] {
    const { localName: tag } = element
    const heading = Object.values(HeadingLevel).find((name) => name === tag.replace('h', 'Heading'))
    if (heading) return this.blocksIn(element, { ...place, paragraph: { heading } })
    if (tag === 'ul' || tag === 'ol') return this.#list(element, place)
    if (element instanceof HTMLTableElement) return this.#table(element)
    if (tag === 'hr') return [new Paragraph({ thematicBreak: true })]
    if (tag === 'pre') return [codeOf(element, place)]
    const isIndented = tag === 'blockquote' || tag === 'dd'
    return this.blocksIn(element, { ...place, depth: place.depth + Number(isIndented) })
  }

  #list(list: Element, place: Place): Block[] {
    const reference = `list-${this.lists.length}`
    const depth = place.depth + 1
    const style = { paragraph: { indent: { left: depth * indentStep, hanging: indentStep } } }
    const sign =
      list instanceof HTMLOListElement
        ? ({ format: 'decimal', text: '%1.', start: list.start } as const)
        : ({ format: 'bullet', text: '•' } as const)
    this.lists.push({ reference, levels: [{ level: 0, style, ...sign }] })
    return [...list.children].flatMap((item) =>
      this.#blocksOf(item, { ...place, depth, marker: { next: { reference, level: 0 } } }),
    )
  }

  #table({ rows, caption }: HTMLTableElement): Block[] {
    const filled = [...rows].filter(({ cells }) => cells.length > 0)
    const title = caption ? this.blocksIn(caption, { depth: 0 }) : []
    const columns = Math.max(0, ...filled.map(({ cells }) => cells.length))
    if (columns === 0) return title
    const table = new Table({
      width: { size: textWidth, type: 'dxa' },
      columnWidths: Array<number>(columns).fill(Math.floor(textWidth / columns)),
      margins: { left: 100, right: 100, top: 50, bottom: 50 },
      rows: filled.map(
        (row) =>
          new TableRow({
            tableHeader: row.parentElement?.localName === 'thead' || undefined,
            children: [...row.cells].map((cell) => this.#cell(cell)),
          }),
      ),
    })
    // Word joins two tables that touch.
    return [...title, table, new Paragraph({})]
  }

  #cell(cell: HTMLTableCellElement): TableCell {
    const alignment = (['center', 'right'] as const).find((side) => side === cell.style.textAlign)
    const paragraph = { alignment, spacing: { after: 0 } }
    const run = cell.localName === 'th' ? { bold: true } : {}
    const children = this.blocksIn(cell, { depth: 0, run, paragraph })
    return new TableCell({ children, columnSpan: cell.colSpan, rowSpan: cell.rowSpan })
  }
}

function paragraphOf(nodes: Node[], { depth, run = {}, paragraph, marker }: Place): Paragraph[] {
  const text = nodes.map((node) => (node instanceof Comment ? '' : node.textContent)).join('')
  if (!text.trim() && !nodes.some((node) => node instanceof Element)) return []
  const [first] = nodes
  if (first instanceof Text) first.data = first.data.trimStart()
  const numbering = marker?.next
  if (marker) marker.next = undefined
  return [
    new Paragraph({
      ...paragraph,
      ...(numbering ? { numbering } : depth > 0 && { indent: { left: depth * indentStep } }),
      bidirectional: isRightToLeft(text) || undefined,
      children: nodes.flatMap((node) => runsOf(node, run)),
    }),
  ]
}

function codeOf({ textContent }: Element, { depth }: Place): Paragraph {
  const lines = textContent.replace(/\n$/, '').replaceAll('\t', '    ').split('\n')
  return new Paragraph({
    indent: { left: depth * indentStep },
    shading: { type: 'clear', fill: 'F3F4F3' },
    children: lines.map((line, index) =>
      textRun(line, { font: codeFont, size: 19, break: Math.min(index, 1) }),
    ),
  })
}
