import { scanLines } from './scan-lines.ts'

/** The ids that a text may cite outside code, each once, in order of first use. */
export function citedIds(markdown: string): string[] {
  if (!/citation/i.test(markdown)) return []
  const pieces = scanLines(markdown).flatMap((line) => line.pieces)
  return [...new Set(pieces.flatMap(({ citation }) => citation?.ids ?? []))]
}
