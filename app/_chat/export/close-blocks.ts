import { fenceOpenedBy } from '../markdown/fence.ts'

/** HTML that Markdown reads on to its end mark, past any blank line. */
const rawOpening = /^ {0,3}<(!--|(?:pre|script|style|textarea)(?=[\s>]|$))/i

interface OpenBlock {
  /** The line that ends it. */
  closing: string
  isClosedBy(line: string): boolean
  endsBefore?(line: string): boolean
}

function blockOpenedBy(line: string): OpenBlock | undefined {
  const fence = fenceOpenedBy(line)
  if (fence) return fence
  // Two dollars before words are money.
  if (/^ {0,3}\$\$(?!.*\$)(\s*$|.*[\\=^_])/.test(line))
    return { closing: '$$', isClosedBy: (next) => next.includes('$$') }

  const tag = rawOpening.exec(line)?.[1]?.toLowerCase()
  const closing = tag === '!--' ? '-->' : `</${tag}>`
  const isClosedBy = (next: string) => next.toLowerCase().includes(closing)
  return tag && !isClosedBy(line) ? { closing, isClosedBy } : undefined
}

/** Ends the code, formula or HTML that a text leaves open, so that what follows stays outside. */
export function closeBlocks(markdown: string): string {
  let open: OpenBlock | undefined
  const text = markdown.replace(/\n$/, '')
  for (const line of text.split(/\r?\n/)) {
    if (!open || open.endsBefore?.(line)) open = blockOpenedBy(line)
    else if (open.isClosedBy(line)) open = undefined
  }
  return open ? `${text}\n${open.closing}` : markdown
}
