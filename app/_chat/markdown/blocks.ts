import { scanLines } from './scan-lines.ts'

/** Link and footnote definitions reach across blocks. */
const definition = /^ {0,3}\[[^\]\n]+\]:/

/**
 * Cuts Markdown into pieces that render on their own, so that streaming parses only the last.
 * Their maths and citations are lifted, for `remarkLifted` to put back.
 */
export function splitBlocks(markdown: string): string[] {
  const lines = scanLines(markdown).map((line) => ({
    ...line,
    text: line.pieces.map((piece) => piece.markdown).join(''),
  }))
  const canSplit = !lines.some(({ text, isCode }) => !isCode && definition.test(text))
  const blocks: string[][] = [[]]
  for (const { text, startsBlock } of lines) {
    if (startsBlock && canSplit) blocks.push([])
    blocks.at(-1)?.push(text)
  }
  return blocks.map((block) => block.join('\n'))
}
