import { z } from 'zod'
import { FlowhostError } from '../../../core/error.ts'
import { estimateTokens } from '../../../llm/window/tokens.ts'
import { type Tool, tool, ToolError } from '../../../tools/index.ts'
import type { TextNodeInit } from '../../../documents/index.ts'
import { plainWordsOf } from '../../analysis/words.ts'
import { citationInstructions, formatPassages } from '../../querying/passages.ts'
import type { QueryToolMetadata, QueryToolResult } from '../../querying/query-tool.ts'
import type { MetadataFilters } from '../../querying/retriever.ts'
import { toCondition } from '../../stores/condition.ts'
import { noteRead } from '../access.ts'
import type { SearchedIndex } from '../store-retriever.ts'
import { type Entry, Shelf } from './shelf.ts'

export interface ReadToolOptions {
  /** The default name is `read_document`. */
  metadata?: QueryToolMetadata
  /** About the most that one call returns. Default: 4,000. */
  maxTokens?: number
  /** Only passages with this metadata can be read. Give it what the search tool has. */
  filters?: MetadataFilters
}

/** With no `file`, it asks for the list of files. */
export interface ReadRequest {
  file?: string
  page?: number
  section?: string
  from?: number
}

export type ReadTool = Tool<ReadRequest, QueryToolResult>

const parameters = z.object({
  file: z.string().optional().describe('Its name. Leave it out to list the files.'),
  page: z.number().int().min(0).optional().describe('Start at this page or slide'),
  section: z.string().optional().describe('Read only what is under this heading, or on this sheet'),
  from: z.number().int().min(0).optional().describe('Where to go on, as the last result said'),
})

const defaultDescription =
  "Reads one of the user's documents or attached files in order. Use it instead of search to " +
  'summarise, translate or check a whole file, page or section. With no arguments, it lists the files.'

const mostListed = 100
const mostSuggested = 20
const tokensPerLabel = 30

export function readTool(index: SearchedIndex, options: ReadToolOptions): ReadTool {
  const { metadata = {}, maxTokens = 4000 } = options
  if (!(maxTokens > 0)) throw new FlowhostError('invalid_option', 'maxTokens must be above 0.')
  const condition = toCondition(options.filters)
  return tool({
    name: metadata.name ?? 'read_document',
    description: metadata.description ?? defaultDescription,
    parameters,
    async execute(request: ReadRequest): Promise<QueryToolResult> {
      await index.ready()
      const shelf = new Shelf(index.store, condition)
      if (!request.file?.trim()) return { content: await list(shelf, request), sourceNodes: [] }

      const entry = await find(shelf, request.file)
      const { stored, next } = await read(shelf, entry, request, maxTokens)
      for (const node of stored) noteRead(node)
      const sourceNodes = (await index.toNodes(stored)).map((node) => ({ node, score: 1 }))
      // This comes first, so that it survives if the result is cut to fit a small model.
      const status = next
        ? `More follows. To read on, call again with ${JSON.stringify({ ...request, file: entry.name, from: next })}.`
        : `This reaches the end of ${request.section ? 'the section' : 'the file'}.`
      return {
        content: `${status}\n${citationInstructions}\n\n${formatPassages(sourceNodes)}`,
        sourceNodes,
      }
    },
  })
}

async function list(shelf: Shelf, { from = 1 }: ReadRequest): Promise<string> {
  const entries: Entry[] = []
  let number = 0
  for await (const entry of shelf.entries()) {
    if (++number >= from && entries.push(entry) > mostListed) break
  }
  const more = entries.splice(mostListed).length > 0 ? { more: { from: number } } : {}
  const names = (isUpload: boolean): string[] =>
    entries.filter((entry) => Boolean(entry.uploadId) === isUpload).map(({ name }) => name)
  return JSON.stringify({ attachedToThisChat: names(true), documents: names(false), ...more })
}

async function find(shelf: Shelf, name: string): Promise<Entry> {
  const [entry, ...others] = await shelf.find(name, mostSuggested)
  if (!entry)
    throw new ToolError(
      `There is no readable file "${name}". Call with no arguments to list the files.`,
    )
  if (others.length === 0) return entry
  const names = JSON.stringify([entry, ...others].map((each) => each.name))
  throw new ToolError(`Several files fit "${name}". Name one of ${names}.`)
}

/** The wanted passages that fit, and the number of the one after them. */
async function read(
  shelf: Shelf,
  entry: Entry,
  { page, section, from = 1 }: ReadRequest,
  maxTokens: number,
): Promise<{ stored: TextNodeInit[]; next?: number }> {
  const wanted = section && plainWordsOf(section).join(' ')
  const stored: TextNodeInit[] = []
  const headings = new Set<string>()
  let [number, lastPage, room] = [0, 0, maxTokens]
  let previous: TextNodeInit | undefined
  for await (const node of shelf.nodesOf(entry)) {
    const { page_number, slide_number, sheet, heading_path } = node.metadata ?? {}
    const heading = [sheet, heading_path].filter(Boolean).join(' > ')
    if (heading) headings.add(heading)
    lastPage = Number(page_number ?? slide_number ?? lastPage)
    number++
    // Models fill in page 1 for files that have no pages.
    if (page && page > 1 && lastPage < page) continue
    if (wanted && !` ${plainWordsOf(heading).join(' ')} `.includes(` ${wanted} `)) continue
    const piece = withoutOverlap(node, previous)
    previous = node
    if (number < from) continue
    room -= estimateTokens(piece.text ?? '') + tokensPerLabel
    if (room < 0 && stored.length > 0) return { stored, next: number }
    stored.push(piece)
  }
  if (stored.length > 0) return { stored }
  const sections = JSON.stringify([...headings].slice(0, mostListed))
  const pages = lastPage ? `text up to page ${lastPage}` : 'no pages'
  throw new ToolError(
    `"${entry.name}" has nothing there. It has ${number} parts, ${pages}, and the sections ${sections}.`,
  )
}

/** Neighbouring chunks share a few sentences, which a reader needs only once. */
function withoutOverlap(node: TextNodeInit, previous: TextNodeInit | undefined): TextNodeInit {
  const { text = '', sourceId, startCharIdx = Infinity } = node
  const shared = (previous?.endCharIdx ?? 0) - startCharIdx
  const repeats =
    shared > 0 &&
    shared < text.length &&
    previous?.sourceId === sourceId &&
    previous?.text?.endsWith(text.slice(0, shared))
  return repeats ? { ...node, text: text.slice(shared), startCharIdx: startCharIdx + shared } : node
}
