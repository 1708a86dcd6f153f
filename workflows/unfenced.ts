// However they are asked, models put their text in a fence, with a sentence before and after it.
// While the text streams in, the fence is still open.

interface Block {
  before: string
  info: string
  text: string
  after: string
}

const fenceLine = /^(`{3,}|~{3,}) *([^`\s]*)[^`]*$/

/** A fence stands in real code only inside a string, a comment, markup or a YAML block. */
const opensLiteral =
  /"""|'''|(?<![\w*.])\/\*(?!\.)|^\s*<|<<|[=(,] *(`|r#*")|^=begin|[:-] [|>][-+\d]*\s*$/im
const longestRemark = 600

/** The code in a model's reply. Of several blocks, such as a file and how to run it, the longest. */
export function unfencedCode(reply: string): string {
  const first = firstBlock(withFenceAtMargin(reply))
  if (!first || opensLiteral.test(first.before.replace(/`[^`\n]+`/g, ''))) return reply
  let longest = first.text
  for (let next = firstBlock(first.after); next; next = firstBlock(next.after)) {
    if (next.text.length > longest.length) longest = next.text
  }
  return longest
}

/** A document may really hold a block of code, so only a fence that names its own format counts. */
export function unfencedDocument(reply: string, format: 'markdown' | 'html'): string {
  const block = firstBlock(reply, true)
  const own = format === 'html' ? /^(html)?$/i : /^(markdown|md)$/i
  if (!block || !own.test(block.info)) return format === 'html' ? barePage(reply) : reply
  const isWrapper = !block.before.trim() || (isRemark(block.before) && isRemark(block.after))
  return isWrapper ? block.text : reply
}

/** Models also open a fence at the end of their first sentence, or indent it as in a list. */
function withFenceAtMargin(reply: string): string {
  const text = reply.replace(/^(\p{L}[^`\n]*[:：]) *(?=`{3,}\w*\r?\n)/u, '$1\n')
  const indent = /^( *)(?:```|~~~)/m.exec(text)?.[1]
  return indent ? text.replace(new RegExp(`^${indent}`, 'gm'), '') : text
}

function barePage(reply: string): string {
  const start = reply.search(/^<(!doctype|html)/im)
  return start > 0 && isRemark(reply.slice(0, start)) ? reply.slice(start) : reply
}

function isRemark(text: string): boolean {
  return text.length <= longestRemark && !/^\s*(#|<|```)/m.test(text)
}

/** With `toLastFence`, bare fences inside the block are taken to come in pairs. */
function firstBlock(reply: string, toLastFence = false): Block | undefined {
  const lines = reply.replace(/^\s+(?=```|~~~)/, '').split('\n')
  const start = lines.findIndex((line) => fenceLine.test(line))
  const [, fence, info = ''] = fenceLine.exec(lines[start] ?? '') ?? []
  if (!fence) return undefined
  const inside = lines.slice(start + 1)
  const end = toLastFence ? lastUnpaired(inside, fence) : firstClosing(inside, fence)
  return {
    before: lines.slice(0, start).join('\n'),
    info,
    text: inside.slice(0, end).join('\n'),
    after: inside.slice(end + 1).join('\n'),
  }
}

function lastUnpaired(lines: string[], fence: string): number {
  const last = lines.findLastIndex((line) => line.trimEnd() === fence)
  const isOdd = lines.filter((line) => line.startsWith(fence)).length % 2 === 1
  return last >= 0 && isOdd ? last : lines.length
}

function firstClosing(lines: string[], fence: string): number {
  let isNested = false
  for (const [index, line] of lines.entries()) {
    if (!line.startsWith(fence)) continue
    const isBare = line.trimEnd() === fence
    if (isBare && !isNested && !endsInLiteral(lines.slice(0, index).join('\n'))) return index
    isNested = !isNested
  }
  return lastUnpaired(lines, fence)
}

function endsInLiteral(code: string): boolean {
  const isOpen = (quote: string): boolean => code.split(quote).length % 2 === 0
  return isOpen('"""') || isOpen("'''") || code.lastIndexOf('/*') > code.lastIndexOf('*/')
}
