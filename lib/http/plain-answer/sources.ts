import { isRecord } from '../../core/json.ts'
import { link, literal } from './markdown.ts'

type Source = Record<string, unknown>

/** The passages that an answer may cite, numbered in the order that it does. */
export class Sources {
  readonly #known = new Map<string, Source>()
  readonly #numbers = new Map<string, number>()
  #complete = false

  /** Some workflows send their sources after the text that cites them. */
  get areAwaited(): boolean {
    return this.#known.size === 0 && !this.#complete
  }

  /** A workflow may have written these by hand, so little is assumed of them. */
  add(nodes: unknown): void {
    if (!Array.isArray(nodes)) return
    for (const node of nodes.filter(isRecord)) {
      this.#known.set(String(node.id), { ...this.#known.get(String(node.id)), ...node })
    }
  }

  complete(): void {
    this.#complete = true
  }

  /** Gives nothing for an id that was never retrieved. */
  cite(id: string): number | undefined {
    if (this.#known.has(id) && !this.#numbers.has(id)) this.#numbers.set(id, this.#numbers.size + 1)
    return this.#numbers.get(id)
  }

  /** The cited sources, or nothing if there are none. */
  list(baseUrl: string): string {
    const lines = [...this.#numbers].map(
      ([id, number]) => `- [${number}] ${describe(this.#known.get(id) ?? {}, baseUrl)}`,
    )
    return lines.length > 0 ? `Sources:\n\n${lines.join('\n')}` : ''
  }
}

function describe(source: Source, baseUrl: string): string {
  const metadata = isRecord(source.metadata) ? source.metadata : {}
  const { page_number, slide_number, sheet, row_start, row_end = row_start } = metadata
  const name = source.fileName || metadata.file_name || metadata.title || source.url || source.id
  const place = [
    page_number && `page ${page_number}`,
    slide_number && `slide ${slide_number}`,
    sheet,
    row_start && (row_end === row_start ? `row ${row_start}` : `rows ${row_start} to ${row_end}`),
    [metadata.heading_path].flat().at(-1),
  ]
  const words = place.filter(Boolean).map((word) => literal(String(word)))
  return [link(String(name), String(source.url), baseUrl), ...words].join(', ')
}
