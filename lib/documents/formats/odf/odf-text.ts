import type { Block, GridCell, Run } from '../../blocks.ts'
import { addressOf } from '../inline/fields.ts'
import { ListCounter, type ListLevel } from '../inline/list-numbers.ts'
import { checkbox, shownIn } from '../inline/symbol-fonts.ts'
import { childOf, childrenOf, type Element, findAll, textOf } from '../markup.ts'
import { equationAfter, paragraphBlock, runsOf } from '../paragraphs.ts'
import { bytesPerCell } from '../sheets/sheet.ts'
import type { Unpacking } from '../unpacking.ts'
import type { OdfStyles, Style } from './odf-styles.ts'

export interface OdfFile {
  styles: OdfStyles
  unpacking: Unpacking
  /** The state of each form control, by its id. */
  controls: Map<string | undefined, string>
  /** An equation as text, or a chart or another document as blocks. */
  objectIn(element: Element): string | Block[]
}

interface List {
  levels: ListLevel[]
  counter: ListCounter
  depth: number
}

interface Line {
  runs: Run[]
  anchored: Block[]
}

/** Comments, tracked deletions, what describes a picture, and pronunciation guides. */
const unread = new Set(
  `annotation tracked-changes note-citation ruby-text forms title desc binary-data image number
   notes table-of-content-source hidden-paragraph script`.split(/\s+/),
)

/** Paragraphs, lists and tables, which text documents, sheets and slides store alike. */
export class OdfText {
  readonly #file: OdfFile
  readonly #headings = new ListCounter()
  /** The counters that a later list may continue, by the id or the style of the one before. */
  readonly #counters = new Map<string | undefined, ListCounter>()

  constructor(file: OdfFile) {
    this.#file = file
  }

  blocks(parent: Element | undefined, list?: List): Block[] {
    return childrenOf(parent).flatMap((element) => this.#block(element, list))
  }

  #block(element: Element, list: List | undefined, marker?: string): Block[] {
    const { name, attributes } = element
    if (name === 'p' || name === 'h') return this.#paragraph(element, marker, list)
    if (name === 'list') return this.#list(element, list)
    if (name === 'control')
      return paragraphBlock([{ text: this.#file.controls.get(attributes.control) ?? '' }], {})
    if (name === 'table') return [this.table(element)]
    if (name === 'object' || name === 'object-ole') {
      const object = this.#file.objectIn(element)
      return typeof object === 'string' ? paragraphBlock([{ text: object }], {}) : object
    }
    const isHidden = name === 'section' && attributes.display === 'none'
    return isHidden || unread.has(name) ? [] : this.blocks(element)
  }

  #list(element: Element, outer: List | undefined): Block[] {
    const {
      'style-name': style,
      id,
      'continue-list': continued,
      'continue-numbering': continues,
    } = element.attributes
    const earlier = continued ?? (continues === 'true' ? `style ${style}` : '')
    const list = {
      levels: style === undefined ? (outer?.levels ?? []) : this.#file.styles.list(style),
      counter: outer?.counter ?? this.#counters.get(earlier) ?? new ListCounter(),
      depth: outer ? outer.depth + 1 : 0,
    }
    if (!outer) this.#counters.set(id, list.counter).set(`style ${style}`, list.counter)

    return childrenOf(element).flatMap((item) => {
      const start = item.attributes['start-value']
      if (start) list.counter.restart(list.depth, Number(start))
      const content = childrenOf(item).filter(
        ({ name }) => name !== 'soft-page-break' && name !== 'number',
      )
      const isNumbered = item.name === 'list-item' && content[0]?.name !== 'list'
      const marker = isNumbered ? list.counter.next(list.levels, list.depth) : ''
      return content.flatMap((child, at) => this.#block(child, list, at === 0 ? marker : ''))
    })
  }

  #paragraph(element: Element, marker: string | undefined, list: List | undefined): Block[] {
    const { attributes } = element
    const style = this.#file.styles.named('paragraph', attributes['style-name'])
    const line: Line = { runs: [], anchored: [] }
    this.#inline(element, style, undefined, line)
    const isHeading = element.name === 'h'
    const level = isHeading
      ? Math.min(10, Math.max(1, parseInt(attributes['outline-level'] ?? '') || 1))
      : style.isTitle
        ? 0
        : undefined
    if (level && !list && style.list !== '' && attributes['is-list-header'] !== 'true') {
      if (attributes['start-value'])
        this.#headings.restart(level - 1, Number(attributes['start-value']))
      marker = this.#headings.next(this.#file.styles.outline, level - 1)
    }
    return paragraphBlock(line.runs, { level, marker, depth: list?.depth }).concat(line.anchored)
  }

  #inline(parent: Element, style: Style, link: string | undefined, line: Line): void {
    const add = (text = ''): void => {
      if (text && !style.isHidden)
        line.runs.push({ text, position: style.position, struck: style.struck, link })
    }
    for (const node of parent.children) {
      if (typeof node === 'string') {
        add(shownIn(node.replace(/[ \t\r\n]+/g, ' ').replaceAll('\u00ad', ''), style.name))
        continue
      }
      const { name } = node
      if (name === 's')
        add(' '.repeat(Math.min(80, Math.abs(parseInt(node.attributes.c ?? '')) || 1)))
      else if (name === 'tab') add('\t')
      else if (name === 'line-break') add('\n')
      else if (name === 'span') {
        this.#inline(
          node,
          { ...style, ...this.#file.styles.named('text', node.attributes['style-name']) },
          link,
          line,
        )
      } else if (name === 'a') this.#inline(node, style, addressOf(node.attributes.href), line)
      else if (name === 'control') add(this.#file.controls.get(node.attributes.control))
      else if (name === 'fieldmark' || name === 'fieldmark-start') add(formField(node))
      else if (name === 'object' || name === 'object-ole') {
        const object = this.#file.objectIn(node)
        if (typeof object === 'string') add(equationAfter(line.runs, object))
        else line.anchored = line.anchored.concat(object)
      } else if (/^(p|h|list|table)$/.test(name))
        line.anchored = line.anchored.concat(this.#block(node, undefined))
      // A title is a field of the text, but a description in a frame.
      else if (!unread.has(name) || (name === 'title' && /^(p|h|span)$/.test(parent.name)))
        this.#inline(node, style, link, line)
    }
  }

  table(table: Element): Block {
    const repeated = <Item>(item: Item, count: string | undefined, bytes: number): Item[] => {
      const times = Math.max(1, parseInt(count ?? '') || 1)
      this.#file.unpacking.spend((times - 1) * bytes)
      return new Array<Item>(times).fill(item)
    }
    const rows = findAll(table, 'table-row').flatMap((row) => {
      const cells = childrenOf(row, 'table-cell').flatMap((cell): GridCell[] => {
        const {
          'number-columns-spanned': across,
          'number-rows-spanned': down,
          'number-columns-repeated': count,
        } = cell.attributes
        const read = {
          runs: runsOf(this.blocks(cell)),
          columnSpan: Number(across ?? 1),
          rowSpan: Number(down ?? 1),
        }
        return repeated(read, count, bytesPerCell + textOf(cell).length)
      })
      return repeated(
        cells,
        row.attributes['number-rows-repeated'],
        (cells.length + 1) * (bytesPerCell + textOf(row).length),
      )
    })
    return {
      kind: 'table',
      rows,
      headerRows: findAll(childOf(table, 'table-header-rows'), 'table-row').length || undefined,
    }
  }
}

/** A form field of Word's, as LibreOffice keeps it. */
function formField(mark: Element): string {
  const values = (name: string): (string | undefined)[] =>
    childrenOf(mark, 'param')
      .filter(({ attributes }) => attributes.name === name)
      .map(({ attributes }) => attributes.value)
  if (mark.attributes.type?.endsWith('FORMCHECKBOX'))
    return checkbox(values('Checkbox_Checked')[0] === 'true')
  return values('Dropdown_ListEntry')[Number(values('Dropdown_Selected')[0])] ?? ''
}

export function controlsOf(body: Element | undefined): OdfFile['controls'] {
  const controls = findAll(body, 'forms').flatMap((forms) =>
    findAll(forms, 'checkbox', 'radio', 'text', 'textarea', 'combobox'),
  )
  return new Map(
    controls.map(({ name, attributes: set }) => {
      const isChecked = set['current-state'] === 'checked' || set['current-selected'] === 'true'
      const isBox = name === 'checkbox' || name === 'radio'
      return [
        set.id,
        isBox
          ? `${checkbox(isChecked)} ${set.label ?? ''} `.replace(/ +$/, set.label ? ' ' : '')
          : (set['current-value'] ?? ''),
      ]
    }),
  )
}
