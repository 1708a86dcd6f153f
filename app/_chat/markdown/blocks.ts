export interface Line {
  text: string
  /** Inside a fenced or indented code block, or a block of maths. */
  isLiteral: boolean
  /** Markdown cut before this line renders the same as it does whole. */
  startsBlock: boolean
}

const listItem = /^\s*(?:[-+*]|\d{1,9}[.)])(?:\s|$)/
const containerPrefix = /^(?:[\s>]|[-+*]\s|\d{1,9}[.)]\s)*/
const fenceOpening = /^(?:`{3,}(?=[^`]*$)|~{3,}|\$\$(?=\s*$)|\\\[(?=\s*$))/
/** Link and footnote definitions reach across blocks. */
const definition = /^ {0,3}\[(?!citation:)[^\]\n]+\]:/m

function closes(fence: string, content: string): boolean {
  if (fence === '\\[') return content === '\\]'
  return content.startsWith(fence) && content.replaceAll(fence.charAt(0), '') === ''
}

/** A quick pass that finds code and block boundaries without the cost of parsing. */
export function scanLines(markdown: string): Line[] {
  let fence: string | undefined
  let isInList = false
  let isAfterBlank = false
  return markdown.split(/\r?\n/).map((text) => {
    if (fence) {
      const isClosing = closes(fence, text.replace(/^[\s>]*/, '').trimEnd())
      if (isClosing && fence === '\\[') text = text.replace('\\]', () => '$$')
      if (isClosing) fence = undefined
      return { text, isLiteral: true, startsBlock: false }
    }
    const isItem = listItem.test(text)
    const startsBlock = isAfterBlank && /^\S/.test(text) && !(isInList && isItem)
    const isIndentedCode = !isInList && /^(?: {4}|\t)/.test(text)
    isInList = (isItem && !isIndentedCode) || (isInList && !startsBlock)
    isAfterBlank = text.trim() === ''
    if (!isIndentedCode) fence = fenceOpening.exec(text.replace(containerPrefix, ''))?.[0]
    if (fence === '\\[') text = text.replace('\\[', () => '$$')
    return { text, isLiteral: isIndentedCode || fence !== undefined, startsBlock }
  })
}

export const codeSpan = /(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)/g

const inlineMaths = new RegExp(
  [
    codeSpan.source,
    /\]\([^\s)]*\)|https?:\/\/\S+|\$\$.+?\$\$|\\[\\$]/.source,
    /\\\((?<round>.{1,2000}?)\\\)/.source,
    /\\\[(?<square>.{1,2000}?)\\\]/.source,
    // As in Pandoc: no space inside the dollars and no word against them, which rules out prices.
    /(?<![\w$])\$(?<dollar>[^\s$`](?:[^$`]{0,500}[^\s$`\\(*~-])?)\$(?![\w${])/.source,
  ].join('|'),
  'g',
)

/** Rewrites the ways in which models mark maths to `$$`, the one that the parser is told to read. */
function normaliseMaths(line: string): string {
  const alone = /^([\s>]*)(?:\\\[((?:(?!\\\]).)+)\\\]|\$\$([^$]+)\$\$)\s*$/.exec(line)
  if (alone) return ['$$', alone[2] ?? alone[3], '$$'].map((each) => alone[1]! + each).join('\n')
  return line.replace(
    inlineMaths,
    (match, _ticks, round?: string, square?: string, dollar?: string) => {
      // `\[1\]` is how Markdown escapes brackets, so these need a sign of maths inside.
      const tex = round ?? dollar ?? (square && /[\\^_=+]/.test(square) ? square : undefined)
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
