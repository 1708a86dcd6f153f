import type { TextNodeInit } from '../document.ts'

/** A paragraph, line or heading of a document. */
export interface Block {
  text: string
  heading?: { level: number; title: string }
}

/** The path is embedded with every chunk, so a paragraph styled as a heading must not swamp it. */
const longestTitle = 120

/** Starts a section at each heading. A heading with nothing under it joins the next section. */
export function toSections(blocks: Block[], separator = '\n\n'): TextNodeInit[] {
  const sections: TextNodeInit[] = []
  let path: NonNullable<Block['heading']>[] = []
  let texts: string[] = []
  let hasBody = false

  const close = (): void => {
    const titles = path.map(({ title }) => oneLine(title).slice(0, longestTitle).toWellFormed())
    const metadata = titles.length > 0 ? { heading_path: titles.join(' > ') } : {}
    sections.push({ text: texts.join(separator).trim(), metadata })
    texts = []
    hasBody = false
  }

  for (const { text, heading } of blocks) {
    if (heading) {
      if (hasBody) close()
      path = [...path.filter(({ level }) => level < heading.level), heading]
    } else {
      hasBody ||= /[^\s=-]/.test(text)
    }
    texts.push(text)
  }
  close()
  return sections
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim()
}

/** A table inside prose: a line for each row, with a bar between its cells. */
export function tableBlock(rows: string[][]): Block {
  const lines = rows.map((cells) => cells.map(oneLine)).filter((cells) => cells.some(Boolean))
  return { text: lines.map((cells) => cells.join(' | ').trim()).join('\n') }
}
