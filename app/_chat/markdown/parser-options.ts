import type { Nodes, Root } from 'mdast'
import type { ExtraProps, Options } from 'react-markdown'
import remarkCjkFriendly from 'remark-cjk-friendly/parseOnly'
import remarkGfm from 'remark-gfm'
import { t } from '../text/text.ts'
import { remarkLifted } from './lifted.ts'

type Element = NonNullable<ExtraProps['node']>

/** A row is one line, so `<br>` is the only way to break a line in a cell. */
function breakLinesInCells(node: Nodes, isInCell: boolean): void {
  if (!('children' in node)) return
  for (const [index, child] of node.children.entries()) {
    const isBreak = isInCell && child.type === 'html' && /^<\/?br\s*\/?>$/i.test(child.value)
    if (isBreak) node.children[index] = { type: 'break' }
    else breakLinesInCells(child, isInCell || child.type === 'tableCell')
  }
}

const remarkPlugins: Options['remarkPlugins'] = [
  [remarkGfm, { singleTilde: false }],
  remarkCjkFriendly,
  remarkLifted,
  () => (tree: Root) => breakLinesInCells(tree, false),
]

/** The heading of the footnotes has the one id that `clobberPrefix` does not reach. */
function prefixFootnoteLabel({ children }: Pick<Element, 'children'>, prefix: string): void {
  const label = 'footnote-label'
  for (const child of children) {
    if (child.type !== 'element') continue
    const { properties } = child
    if (properties.id === label) properties.id = prefix + label
    if (properties.dataFootnoteRef) properties.ariaDescribedBy = [prefix + label]
    prefixFootnoteLabel(child, prefix)
  }
}

/**
 * Each block takes its direction from its own text. Those inside it get no `dir`, since that would
 * hide their text from it, and put a list's bullets or a quotation's bar on the wrong side.
 */
function directBlocks({ children }: Pick<Element, 'children'>): void {
  for (const child of children) {
    if (child.type !== 'element') continue
    if (child.tagName === 'section') directBlocks(child)
    else if (/^(p|ul|ol|h\d|blockquote)$/.test(child.tagName)) child.properties.dir = 'auto'
  }
}

/** How a block from `splitBlocks` is parsed. `idPrefix` keeps its footnotes from other texts'. */
export function parserOptions(idPrefix: string): Options {
  return {
    remarkPlugins,
    remarkRehypeOptions: {
      clobberPrefix: idPrefix,
      footnoteLabel: t('Footnotes'),
      footnoteBackLabel: (index) => t('Back to reference {number}', { number: index + 1 }),
    },
    rehypePlugins: [
      () => directBlocks,
      () => (tree: Element) => prefixFootnoteLabel(tree, idPrefix),
    ],
    // The link and image elements check their own URLs.
    urlTransform: (url) => url,
  }
}
