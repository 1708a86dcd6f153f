const fenceOpening = /^([\s>]*(?:(?:[-+*]|\d{1,9}[.)])\s+)*)(`{3,}(?=[^`]*$)|~{3,})/

/** HTML that Markdown reads on to its end mark, past any blank line. */
const rawOpening = /^ {0,3}<(!--|(?:pre|script|style|textarea)(?=[\s>]|$))/i

interface OpenBlock {
  /** The line that ends it. */
  closing: string
  /** It is in a quote or a list item, and ends with that. */
  isNested?: boolean
  endsAt(line: string): boolean
}

function blockOpenedBy(line: string): OpenBlock | undefined {
  const [, container = '', fence] = fenceOpening.exec(line) ?? []
  if (fence) {
    const indent = container.replace(/[^\s>]/g, ' ')
    const margin = container.includes('>') ? '[\\s>]*' : ` {0,${indent.length + 3}}`
    const end = new RegExp(`^${margin}${fence}${fence[0]}*\\s*$`)
    return {
      closing: indent + fence,
      isNested: /\S/.test(container),
      endsAt: (next) => end.test(next),
    }
  }
  // Two dollars before words are money.
  if (/^ {0,3}\$\$(?!.*\$)(\s*$|.*[\\=^_])/.test(line))
    return { closing: '$$', endsAt: (next) => next.includes('$$') }

  const tag = rawOpening.exec(line)?.[1]?.toLowerCase()
  const closing = tag === '!--' ? '-->' : `</${tag}>`
  const endsAt = (next: string) => next.toLowerCase().includes(closing)
  return tag && !endsAt(line) ? { closing, endsAt } : undefined
}

/** Ends the code, formula or HTML that a text leaves open, so that what follows stays outside. */
export function closeBlocks(markdown: string): string {
  let open: OpenBlock | undefined
  for (const line of markdown.split(/\r?\n/)) {
    if (!open || (open.isNested && /^[^\s>]/.test(line))) open = blockOpenedBy(line)
    else if (open.endsAt(line)) open = undefined
  }
  return open ? `${markdown.replace(/\n$/, '')}\n${open.closing}` : markdown
}
