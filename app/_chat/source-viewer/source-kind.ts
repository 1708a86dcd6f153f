import type { SourceNode } from '@/lib/protocol/parts.ts'
import { extensionOf } from '../canvas/artifact.ts'
import { isOwnFile } from '../safe-url.ts'

/** The server has to `read` a file that the browser cannot show, such as a Word file. */
export type SourceKind = 'calculation' | 'pdf' | 'prose' | 'monospaced' | 'read' | 'other'

const prose = new Set(['txt', 'text', 'md', 'markdown', 'mdx', 'rst', 'adoc', 'org', 'tex'])
const monospaced = new Set(
  `csv tsv json jsonl ndjson log xml yaml yml toml ini sql sh css
   js jsx mjs ts tsx py rb go rs java kt c h cpp cs php swift`.split(/\s+/),
)
const images = new Set(['png', 'jpg', 'jpeg', 'tif', 'tiff', 'bmp', 'webp', 'gif'])

export function sourceKind({ url, fileName, metadata }: SourceNode): SourceKind {
  if (metadata.calculation === true) return 'calculation'
  if (!isOwnFile(url)) return 'other'
  const extension = extensionOf(url.replace(/[?#].*/, '')) || extensionOf(fileName)
  if (extension === 'pdf') return 'pdf'
  if (prose.has(extension)) return 'prose'
  if (monospaced.has(extension)) return 'monospaced'
  return images.has(extension) ? 'other' : 'read'
}
