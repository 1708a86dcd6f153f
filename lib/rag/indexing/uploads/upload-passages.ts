import { estimateTokens } from '../../../llm/window/tokens.ts'
import { type Condition, matchesMetadata } from '../../stores/condition.ts'
import type { Hit, VectorStore } from '../../stores/vector-store.ts'
import { storedRevisions } from '../revisions/revisions.ts'
import { uploadSource } from './uploads.ts'

/** About six pages: what all the uploads that are given whole may take together. */
const wholeUploads = { tokens: 4000, tokensPerLabel: 30 }

interface UploadSearch {
  store: VectorStore
  /** The chat's uploads as sources, oldest first. */
  uploads: string[]
  limit: number
  condition: Condition | undefined
  search(partitions: string[]): Promise<Hit[]>
}

/**
 * "Summarise this file" shares no word with the file that it means. So half of the results, and
 * any places left empty, go to the chat's uploads: their best matches, then their opening passages.
 */
export async function withUploadPassages(hits: Hit[], options: UploadSearch): Promise<Hit[]> {
  const isUpload = ({ node }: Hit): boolean =>
    options.uploads.includes(uploadSource(String(node.metadata?.upload_id)))
  const others = hits.filter((hit) => !isUpload(hit))
  const places = Math.max(Math.floor(options.limit / 2), options.limit - others.length)
  const missing = places - (hits.length - others.length)
  if (missing <= 0) return hits

  const [matching, openings] = await Promise.all([
    options.search(options.uploads),
    openingPassages(options),
  ])
  const taken = new Set(hits.map(({ node }) => node.id_))
  const extras = [...matching, ...openings]
    .filter(({ node }) => !taken.has(node.id_) && taken.add(node.id_))
    .slice(0, missing)
  const displaced = others.slice(others.length - (hits.length + extras.length - options.limit))
  const kept = hits.filter((hit) => !displaced.includes(hit))
  // Scores from a search of the uploads alone may be higher than those that they follow.
  const ceiling = kept.at(-1)?.score ?? Infinity
  return [...kept, ...extras.map(({ node, score }) => ({ node, score: Math.min(score, ceiling) }))]
}

/** The first passage of each recent upload, newest first, then the second of each, and so on. */
async function openingPassages({ store, uploads, limit, condition }: UploadSearch): Promise<Hit[]> {
  const stored = await storedRevisions(store, uploads)
  const revisions = uploads.flatMap((source) => stored.get(source) ?? []).slice(-limit)
  const chunks = await Promise.all(revisions.reverse().map(({ id }) => store.read(id, 0, limit)))
  return chunks
    .flat()
    .filter(({ node }) => !condition || matchesMetadata(condition, node.metadata))
    .sort((a, b) => a.position - b.position)
    .map(({ node }) => ({ node, score: 0 }))
}

/** Puts all the passages of each short upload, in order, where the first of them was found. */
export async function withWholeUploads(
  found: Hit[],
  { store, uploads, condition }: UploadSearch,
): Promise<Hit[]> {
  const stored = await storedRevisions(store, uploads)
  const scores = new Map(found.map(({ node, score }) => [node.id_, score]))
  let hits = found
  let room = wholeUploads.tokens
  for (const { id, isComplete, length } of uploads
    .flatMap((source) => stored.get(source) ?? [])
    .reverse()) {
    if (!isComplete || length * wholeUploads.tokensPerLabel > room) continue
    const nodes = (await store.read(id, 0, length))
      .map(({ node }) => node)
      .filter(({ metadata }) => !condition || matchesMetadata(condition, metadata))
    const tokens = nodes.reduce(
      (sum, { text = '' }) => sum + estimateTokens(text) + wholeUploads.tokensPerLabel,
      0,
    )
    if (tokens > room) continue
    room -= tokens
    const ids = new Set(nodes.map(({ id_ }) => id_))
    const first = hits.findIndex(({ node }) => ids.has(node.id_))
    hits = hits.filter(({ node }) => !ids.has(node.id_))
    const whole = nodes.map((node) => ({ node, score: scores.get(node.id_) ?? 0 }))
    hits.splice(first < 0 ? hits.length : first, 0, ...whole)
  }
  return hits
}
