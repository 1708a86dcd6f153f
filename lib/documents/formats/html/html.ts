import { childrenOf, type Element, findAll, parseMarkup, textOf } from '../markup.ts'
import { type Block, oneLine, tableBlock } from '../sections.ts'
import { decodeText } from '../text.ts'

const unread = new Set(
  'script style template noscript svg iframe object select title rt rp'.split(' '),
)
const blockNames = new Set(
  `address article aside blockquote body caption center dd details div dl dt fieldset figcaption
   figure footer form header hr legend li main nav ol p section summary table td th tr ul`.split(
    /\s+/,
  ),
)

/** What a browser would show of a page, as paragraphs, headings and tables. */
export function readHtml(bytes: Buffer): Block[] {
  const head = bytes.toString('latin1', 0, 2048)
  const declared = /<(?:meta[^>]+charset|\?xml[^>]+encoding)\s*=\s*["']?([\w-]+)/i.exec(head)?.[1]
  const page = parseMarkup(decodeText(bytes, declared), { isHtml: true })
  const blocks = blocksOf(page)

  const title = oneLine(textOf(findAll(page, 'title', 'svg').find(({ name }) => name === 'title')))
  const addsTitle = title && blocks.length > 0 && !blocks.some(({ text }) => text === title)
  // As a heading of the lowest rank, the title names only the text before the first real one.
  return addsTitle ? [{ text: title, heading: { level: 7, title } }, ...blocks] : blocks
}

function blocksOf(root: Element): Block[] {
  const blocks: Block[] = []
  let inline = ''
  let marker = ''
  const endBlock = (): void => {
    const text = inline.split('\n').map(oneLine).join('\n').trim()
    inline = ''
    if (!text) return
    blocks.push({ text: marker + text })
    marker = ''
  }

  const visit = (parent: Element): void => {
    let itemNumber = Number(parent.attributes.start) || 1
    for (const node of parent.children) {
      if (typeof node === 'string') inline += node.replace(/\s+/g, ' ').replaceAll('\u00ad', '')
      else if (!isShown(node)) continue
      else if (node.name === 'br') inline += '\n'
      else if (node.name === 'img') inline += ` ${oneLine(node.attributes.alt ?? '')} `
      else {
        const whole = wholeBlocks(node)
        const isBlock = whole !== undefined || blockNames.has(node.name)
        if (isBlock) endBlock()
        if (node.name === 'li') marker = parent.name === 'ol' ? `${itemNumber++}. ` : '- '
        if (whole) blocks.push(...whole.filter(({ text }) => text))
        else visit(node)
        if (isBlock) endBlock()
        if (node.name === 'li') marker = ''
      }
    }
  }

  visit(root)
  endBlock()
  return blocks
}

/** Headings, code and tables, which are not read as running text. */
function wholeBlocks(element: Element): Block[] | undefined {
  const flat = (part: Element): string =>
    oneLine(
      blocksOf(part)
        .map(({ text }) => text)
        .join(' '),
    )
  if (/^h[1-6]$/.test(element.name)) {
    const title = flat(element)
      .replace(/[\u200b¶]/g, '')
      .trim()
    return [{ text: title, heading: { level: Number(element.name[1]), title } }]
  }
  if (element.name === 'pre') return [{ text: preformatted(element).replace(/^\n+/, '').trimEnd() }]
  // A table that holds tables or headings lays out the page, and is no table of data.
  if (element.name !== 'table' || findAll(element, 'table', 'h1', 'h2', 'h3').length > 0) return
  const rows = findAll(element, 'tr').filter(isShown)
  if (rows.length === 0) return undefined
  const captions = childrenOf(element, 'caption').map((caption) => ({ text: flat(caption) }))
  return [...captions, tableBlock(rows.map((row) => findAll(row, 'td', 'th').map(flat)))]
}

function preformatted(node: Element | string): string {
  if (typeof node === 'string') return node
  return node.name === 'br' ? '\n' : node.children.map(preformatted).join('')
}

function isShown({ name, attributes }: Element): boolean {
  return (
    !unread.has(name) &&
    !('hidden' in attributes) &&
    !/display:\s*none/i.test(attributes.style ?? '')
  )
}
