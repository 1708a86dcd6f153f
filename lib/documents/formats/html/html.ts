import type { Block, Run } from '../../blocks.ts'
import { oneLine, renderRuns } from '../../rendering/render-runs.ts'
import { mathMlEquation } from '../inline/equations.ts'
import { formatCount, formatLike } from '../inline/list-numbers.ts'
import { checkbox, shownIn } from '../inline/symbol-fonts.ts'
import { childrenOf, type Element, findAll, textOf } from '../markup.ts'
import { equationAfter, paragraphBlock, runsOf } from '../paragraphs.ts'
import { decodeText } from '../text.ts'
import { isDataTable, tableBlocks } from './html-table.ts'
import { type Marks, marksOf, PageStyles } from './page-styles.ts'
import { parseHtml } from './parse-html.ts'

const unread = new Set(
  'script style template noscript svg iframe object title rt rp xml'.split(' '),
)
const blockNames = new Set(
  `address article aside blockquote body caption center dd details div dl dt fieldset figcaption
   figure footer form header hr legend li main nav ol p section summary table td th tr ul`.split(
    /\s+/,
  ),
)
const listStyles = new Map(
  Object.entries({
    'lower-alpha': 'a',
    'lower-latin': 'a',
    'upper-alpha': 'A',
    'upper-latin': 'A',
    'lower-roman': 'i',
    'upper-roman': 'I',
  }),
)

interface Page {
  styles: PageStyles
  base?: string
  /** The elements that are open, from the root on. */
  path: Element[]
}

/** What a browser would show of a page. `styleSheet` gives the text of one that it links to. */
export function readHtml(source: Buffer | string, styleSheet?: (link: string) => string): Block[] {
  const root = parseHtml(typeof source === 'string' ? source : decodeHtml(source))
  const heads = findAll(root, 'style', 'link', 'base', 'title', 'svg')
  const sheets = heads.map((element) => {
    const { rel, href = '', media = '' } = element.attributes
    if (media === 'print') return ''
    return element.name === 'style'
      ? textOf(element)
      : rel === 'stylesheet'
        ? styleSheet?.(href)
        : ''
  })
  const base = heads.find(({ name }) => name === 'base')?.attributes.href
  const blocks = new Flow({ styles: new PageStyles(sheets.join('\n')), base, path: [] }).read(
    root,
    {},
  )

  const title = oneLine(textOf(heads.find(({ name }) => name === 'title')))
  const isRepeated = (block: Block): boolean =>
    'runs' in block && renderRuns(block.runs.map((run) => ({ ...run, link: undefined }))) === title
  if (!title || blocks.length === 0 || blocks.some(isRepeated)) return blocks
  // As a heading of the lowest rank, the title names only the text before the first real one.
  return [{ kind: 'heading', level: 7, runs: [{ text: title }] }, ...blocks]
}

function decodeHtml(bytes: Buffer): string {
  const head = bytes.toString('latin1', 0, 2048)
  return decodeText(
    bytes,
    /<(?:meta[^>]+charset|\?xml[^>]+encoding)\s*=\s*["']?([\w-]+)/i.exec(head)?.[1],
  )
}

/** Running text, which block elements cut into paragraphs. */
class Flow {
  readonly #page: Page
  readonly #blocks: Block[] = []
  #runs: Run[] = []
  #item?: { marker: string; depth: number }

  constructor(page: Page) {
    this.#page = page
  }

  read(parent: Element, marks: Marks): Block[] {
    this.#children(parent, marks, '')
    this.#endBlock()
    return this.#blocks
  }

  #children(parent: Element, marks: Marks, declarations: string): void {
    const nextMarker = markersOf(parent, declarations)
    for (const node of parent.children) {
      if (typeof node === 'string')
        this.#add(shownIn(node, marks.font).replaceAll('\u00ad', ''), marks)
      else if (isShown(node)) {
        this.#page.path.push(node)
        if (node.name === 'li') this.#startItem(nextMarker(node))
        this.#element(node, marks)
        if (node.name === 'li') this.#item = undefined
        this.#page.path.pop()
      }
    }
  }

  #element(element: Element, inherited: Marks): void {
    const { name, attributes } = element
    const declarations = this.#page.styles.declarationsOf(this.#page.path)
    let marks = marksOf(element, declarations, inherited)
    if (name === 'a') marks = { ...marks, link: this.#addressOf(attributes.href) }

    if (name === 'br') this.#break()
    else if (name === 'img') this.#add(` ${attributes.alt ?? ''} `, marks)
    else if (name === 'input' || name === 'select') this.#add(` ${enteredIn(element)} `, marks)
    else if (name === 'math') this.#add(equationAfter(this.#runs, mathMlEquation(element)), marks)
    else if (name === 'pre')
      this.#whole([{ kind: 'verbatim', text: preformatted(element).replace(/^\n+/, '').trimEnd() }])
    else if (/^h[1-6]$/.test(name)) this.#whole(this.#heading(element, marks))
    else if (name === 'table' && isDataTable(element)) this.#whole(this.#table(element, marks))
    else {
      if (blockNames.has(name)) this.#endBlock()
      this.#children(element, marks, declarations)
      if (blockNames.has(name)) this.#endBlock()
    }
  }

  #heading(element: Element, marks: Marks): Block[] {
    const runs = runsOf(new Flow(this.#page).read(element, marks))
    const title = runs.map((run) => ({
      ...run,
      text: run.text.replace(/[\u200b¶]/g, '').replaceAll('\n', ' '),
    }))
    const marker = this.#item?.marker
    this.#item = undefined
    return paragraphBlock(title, { level: Number(element.name[1]), marker })
  }

  #table(table: Element, marks: Marks): Block[] {
    const page = this.#page
    const read = (below: Element[]): Block[] => {
      const path = [...page.path]
      const own = below.reduce((outer, element) => {
        path.push(element)
        return marksOf(element, page.styles.declarationsOf(path), outer)
      }, marks)
      return new Flow({ ...page, path }).read(below.at(-1) ?? table, own)
    }
    return tableBlocks(table, { isShown, read })
  }

  /** Menus, and links from page to page of one site, would bury the text under addresses. */
  #addressOf(href = ''): string | undefined {
    const { base, path } = this.#page
    if (
      href.startsWith('#') ||
      path.some(({ name, attributes }) => name === 'nav' || attributes.role === 'navigation')
    )
      return undefined
    if (/^\s*(https?|ftp|mailto|tel):/i.test(href)) return href.trim()
    if (base && /^https?:/i.test(base) && URL.canParse(href, base) && !href.includes(':'))
      return new URL(href, base).href
    return /^[^:]*\.(pdf|docx?|xlsx?|pptx?|od[tsp]|csv|zip)$/i.test(href) ? href : undefined
  }

  #add(source: string, { position, struck, link }: Marks): void {
    const text = source.replace(/\s+/g, ' ')
    const isAfterSpace = /^$|[ \n]/.test(this.#runs.at(-1)?.text.at(-1) ?? '')
    const kept = isAfterSpace ? text.trimStart() : text
    if (kept) this.#runs.push({ text: kept, position, struck, link })
  }

  #break(): void {
    const last = this.#runs.at(-1)
    if (last) last.text = last.text.replace(/ $/, '')
    this.#runs.push({ text: '\n' })
  }

  #startItem(marker: string): void {
    this.#endBlock()
    this.#item = { marker, depth: this.#page.path.filter(({ name }) => name === 'li').length - 1 }
  }

  #whole(blocks: Block[]): void {
    this.#endBlock()
    for (const block of blocks)
      if (block.kind !== 'verbatim' || block.text) this.#blocks.push(block)
  }

  #endBlock(): void {
    const runs = this.#runs
    this.#runs = []
    if (!runs.some(({ text }) => text.trim())) return
    this.#blocks.push(...paragraphBlock(runs, this.#item ?? {}))
    this.#item = undefined
  }
}

/** Gives the marker of each item of a list in turn. */
function markersOf(list: Element, declarations: string): (item: Element) => string {
  if (list.name !== 'ol') return () => '•'
  const { start = '', type, reversed } = list.attributes
  const step = reversed === undefined ? 1 : -1
  const format = formatLike(
    listStyles.get(/list-style[^;]*?((lower|upper)-\w+)/.exec(declarations)?.[1] ?? '') ??
      (type || '1'),
  )
  let next = /\d/.test(start) ? parseInt(start) : step > 0 ? 1 : childrenOf(list, 'li').length
  return ({ attributes: { value = '' } }) => {
    const count = /^-?\d+$/.test(value) ? Number(value) : next
    next = count + step
    return `${formatCount(count, format)}.`
  }
}

/** What a form control holds. */
function enteredIn(control: Element): string {
  const { type = 'text', value = '', checked } = control.attributes
  if (control.name === 'select') {
    return findAll(control, 'option')
      .filter(({ attributes }) => 'selected' in attributes)
      .map(textOf)
      .join(', ')
  }
  if (/^(checkbox|radio)$/i.test(type)) return checkbox(checked !== undefined)
  return /^(text|number|date|email|tel|url)$/i.test(type) ? value : ''
}

function preformatted(node: Element | string): string {
  if (typeof node === 'string') return node
  const text = node.name === 'br' ? '\n' : node.children.map(preformatted).join('')
  const { position, struck } = marksOf(node, '', {})
  return position || struck ? renderRuns([{ text, position, struck }]) : text
}

/** KaTeX draws each equation a second time, in pieces that make no sense as text. */
function isShown({ name, attributes }: Element): boolean {
  return (
    !unread.has(name) &&
    !('hidden' in attributes) &&
    attributes.class !== 'katex-html' &&
    !/display:\s*none/i.test(attributes.style ?? '')
  )
}
