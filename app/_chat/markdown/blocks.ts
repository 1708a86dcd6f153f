export interface Line {
  text: string
  /** Inside a fenced or indented code block, or a block of maths. */
  isLiteral: boolean
  /** Markdown cut before this line renders the same as it does whole. */
  startsBlock: boolean
}

interface Fence {
  marker: string
  /** What stands before each of its lines in a quotation or a list. */
  margin: string
}

const listItem = /^\s*(?:[-+*]|\d{1,9}[.)])(?:\s|$)/
const containerPrefix = /^(?:[\s>]|[-+*]\s|\d{1,9}[.)]\s)*/
const fenceOpening = /^(?:`{3,}(?=[^`]*$)|~{3,}|\$\$(?=\s*$)|\\\[(?=\s*$))/
const mathsClosings: Record<string, string> = { $$: '$$', '\\[': '\\]' }
/** Link and footnote definitions reach across blocks. */
const definition = /^ {0,3}\[(?!citation:)[^\]\n]+\]:/m

function openFence(line: string): Fence | undefined {
  const prefix = containerPrefix.exec(line)?.[0] ?? ''
  const marker = fenceOpening.exec(line.slice(prefix.length))?.[0]
  return marker ? { marker, margin: prefix.replace(/[^\s>]/g, ' ') } : undefined
}

/** If this line closes the fence, the line as the parser needs it. */
function closeFence({ marker, margin }: Fence, line: string): string | undefined {
  const content = (margin.includes('>') ? line.replace(/^[\s>]*/, '') : line).trim()
  const closing = mathsClosings[marker]
  if (closing === undefined) {
    const closes = content.startsWith(marker) && content.replaceAll(marker.charAt(0), '') === ''
    return closes ? line : undefined
  }
  if (content === closing) return `${margin}$$`
  const lastLine = line.trimEnd().slice(0, -closing.length)
  return content.endsWith(closing) ? `${lastLine}\n${margin}$$` : undefined
}

/** A quick pass that finds code and block boundaries without the cost of parsing. */
export function scanLines(markdown: string): Line[] {
  let fence: Fence | undefined
  let isInList = false
  let isAfterBlank = false
  return markdown.split(/\r?\n/).map((text) => {
    if (fence) {
      const closing = closeFence(fence, text)
      if (closing !== undefined) fence = undefined
      return { text: closing ?? text, isLiteral: true, startsBlock: false }
    }
    const isItem = listItem.test(text)
    const startsBlock = isAfterBlank && /^\S/.test(text) && !(isInList && isItem)
    const isIndentedCode = !isInList && /^(?: {4}|\t)/.test(text)
    isInList = (isItem && !isIndentedCode) || (isInList && !startsBlock)
    isAfterBlank = text.trim() === ''
    if (!isIndentedCode) fence = openFence(text)
    if (fence?.marker === '\\[') text = text.replace('\\[', () => '$$')
    return { text, isLiteral: isIndentedCode || fence !== undefined, startsBlock }
  })
}

export const codeSpan = /(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)/g

const inlineMaths = new RegExp(
  [
    codeSpan.source,
    // Left alone, like code: link targets, URLs, maths that needs no rewriting, and escapes.
    /\]\([^\s)]*\)|https?:\/\/\S+|\$\$.+?\$\$|\\[\\$]/.source,
    /\\\((.{1,2000}?)\\\)/.source,
    /\\\[(.{1,2000}?)\\\]/.source,
    // As in Pandoc: no space inside the dollars and no word against them, which rules out prices.
    /(?<![\w$])\$(?!\d[\d.,]* [a-z]{2})([^\s$`](?:[^$`]{0,500}[^\s$`\\(*~-])?)\$(?![\w${])/.source,
  ].join('|'),
  'g',
)
const lineOfMaths = /^([\s>]*)(?:\\\[((?:(?!\\\]).)+)\\\]|\$\$([^$]+)\$\$)\s*$/

/** `\[1\]` is how Markdown escapes brackets, so these need a sign of maths inside. */
function ifMaths(bracketed: string | undefined): string | undefined {
  return bracketed && /[\\^_=+]/.test(bracketed) ? bracketed : undefined
}

/** Rewrites the ways in which models mark maths to `$$`, the one that the parser is told to read. */
function normaliseMaths(line: string): string {
  const [, margin = '', bracketed, dollared] = lineOfMaths.exec(line) ?? []
  const block = ifMaths(bracketed) ?? dollared
  if (block) return ['$$', block, '$$'].map((each) => margin + each).join('\n')
  return line.replace(
    inlineMaths,
    (match, _ticks, round?: string, square?: string, dollar?: string) => {
      const tex = round ?? dollar ?? ifMaths(square)
      return tex === undefined ? match : `$$${tex}$$`
    },
  )
}

/** Cuts Markdown into pieces that render on their own, so that streaming parses only the last. */
export function splitBlocks(markdown: string): string[] {
  const canSplit = !definition.test(markdown)
  const blocks: string[][] = [[]]
  for (const { text, isLiteral, startsBlock } of scanLines(markdown)) {
    if (startsBlock && canSplit) blocks.push([])
    blocks.at(-1)?.push(isLiteral ? text : normaliseMaths(text))
  }
  return blocks.map((lines) => lines.join('\n'))
}
