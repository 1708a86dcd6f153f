import type { SourceNode } from '@/lib/protocol/parts.ts'
import type { FileText } from '@/lib/protocol/file-text.ts'
import { locatePassage, type TextRange } from './find-passage.ts'

type Section = FileText['sections'][number]

/** A section, the stretch of it that is shown, and where the passage is in it. */
export interface ShownSection extends Section, TextRange {
  marks: TextRange[]
}

export interface Excerpt {
  sections: ShownSection[]
  found: boolean
  whole: boolean
}

const places = ['page_number', 'slide_number', 'sheet', 'heading_path']

/** The passage with about `context` characters on each side, or else the start of the file. */
export function excerptOf(sections: Section[], source: SourceNode, context: number): Excerpt {
  const { index, ranges } = locate(sections, source) ?? { index: 0, ranges: [] }
  const offset = sections.slice(0, index).reduce((sum, { text }) => sum + text.length, 0)
  const from = offset + (ranges[0]?.start ?? 0) - context
  const to = offset + (ranges.at(-1)?.end ?? 0) + context

  let at = 0
  const shown = sections.map((section, number): ShownSection => {
    const [start, end] = [Math.max(0, from - at), Math.min(section.text.length, to - at)]
    at += section.text.length
    return { ...section, start, end, marks: number === index ? ranges : [] }
  })
  return {
    sections: shown.filter(({ start, end }) => start < end),
    found: ranges.length > 0,
    whole: from <= 0 && to >= at,
  }
}

/** The same words may stand on several slides or sheets, so the cited place is searched first. */
function locate(
  sections: Section[],
  { text: passage, metadata }: SourceNode,
): { index: number; ranges: TextRange[] } | undefined {
  const isCited = (section: Section): boolean =>
    places.every((key) => metadata[key] === undefined || section.metadata[key] === metadata[key])
  for (const isWanted of [isCited, (section: Section) => !isCited(section)]) {
    const [best] = sections
      .flatMap((section, index) => {
        const match = isWanted(section) && locatePassage(section.text, passage)
        return match ? { ...match, index } : []
      })
      .sort((a, b) => b.share - a.share)
    if (best) return best
  }
  return undefined
}
