import type { TextNodeInit } from '../document.ts'
import { type Block, toSections } from './sections.ts'

/** Markdown is kept as it is written, and cut at its headings. */
export function readMarkdown(text: string): TextNodeInit[] {
  const lines = text.split('\n')
  const frontMatterEnd =
    lines[0]?.trim() === '---'
      ? lines.findIndex((line, index) => index > 0 && line.trim() === '---')
      : -1
  const blocks: Block[] = []
  let fence: string | undefined

  for (const [index, line] of lines.entries()) {
    const marker = /^\s*(`{3,}(?!.*`)|~{3,})/.exec(line)?.[1]
    const isLiteral = index <= frontMatterEnd || fence !== undefined || marker !== undefined
    if (fence === undefined) fence = marker
    else if (marker?.startsWith(fence) && line.trim() === marker) fence = undefined
    blocks.push({ text: line, heading: isLiteral ? undefined : headingAt(lines, index) })
  }
  return toSections(blocks, '\n')
}

function headingAt(lines: string[], index: number): Block['heading'] {
  const line = lines[index]?.trimEnd() ?? ''
  const [, hashes, title] = /^ {0,3}(#{1,6})[ \t](.+)/.exec(line) ?? []
  if (hashes && title) return { level: hashes.length, title: title.replace(/\s#+$/, '') }

  const underline = /^(={2,}|-{2,})\s*$/.exec(lines[index + 1] ?? '')?.[1]
  if (!underline || !/^[^\s|>*-]/.test(line) || lines[index - 1]?.trim()) return undefined
  return { level: underline.startsWith('=') ? 1 : 2, title: line }
}
