import { isAbsolute } from 'node:path'
import { currentScope } from '../../../core/scope.ts'
import { type Condition, foldPath, matchesMetadata } from '../../stores/condition.ts'
import type { Chunk, VectorStore } from '../../stores/vector-store.ts'
import { currentGate } from '../access.ts'
import { chunksOf, type StoredRevision, storedRevisions } from '../revisions/revisions.ts'
import { uploadName, uploadSource } from '../uploads/uploads.ts'

/** A file, page, upload or inserted document, as the model names it. */
export interface Entry {
  name: string
  uploadId?: string
  /** Set for a synced file. */
  path?: string
  /**
   * The revisions of each source, in reading order. A file that was inserted as documents has a
   * source for each, and nodes that were inserted as they are have a revision each.
   */
  sources: StoredRevision[][]
}

type Node = Chunk['node']

const inNaturalOrder = new Intl.Collator('en', { numeric: true }).compare

/** What one store holds that the current scope may read. */
export class Shelf {
  readonly #gate = currentGate()

  constructor(
    private readonly store: VectorStore,
    private readonly condition: Condition | undefined,
  ) {}

  /** The chat's uploads, newest first, and then the rest by name. */
  async *entries(): AsyncGenerator<Entry> {
    for (const entry of await this.#allEntries()) if (await this.#isListed(entry)) yield entry
  }

  /** The entries that fit `name` best: exactly, then by the end of their path, then by any part. */
  async find(name: string, most: number): Promise<Entry[]> {
    const folded = foldPath(name.trim()).replace(/^\.?\//, '')
    const tests: ((entry: Entry) => boolean | Promise<boolean>)[] = [
      (entry) => (entry.name === name || entry.uploadId === name) && this.#isReadable(entry),
      (entry) => `/${foldPath(entry.name)}`.endsWith(`/${folded}`) && this.#isReadable(entry),
      (entry) => foldPath(entry.name).includes(folded) && this.#isListed(entry),
    ]
    const entries = await this.#allEntries()
    for (const test of tests) {
      const found: Entry[] = []
      for (const entry of entries) if ((await test(entry)) && found.push(entry) === most) break
      if (found.length > 0) return found
    }
    return []
  }

  async *nodesOf({ sources }: Entry): AsyncGenerator<Node> {
    for (const revisions of sources) {
      const nodes = this.#nodesIn(revisions)
      yield* revisions.length > 1 ? await inDocumentOrder(nodes) : nodes
    }
  }

  async *#nodesIn(revisions: StoredRevision[]): AsyncGenerator<Node> {
    for (const { id } of revisions) {
      for await (const { node } of chunksOf(this.store, id)) if (this.#admits(node)) yield node
    }
  }

  /** Readable or not, so that a name does not depend on who asks. */
  async #allEntries(): Promise<Entry[]> {
    const stored = await storedRevisions(this.store)
    const taken = new Set<string>()
    return [...(await this.#uploads(stored)), ...sharedEntries(stored)].map((entry) => {
      let { name } = entry
      for (let copy = 2; taken.has(name); copy++) name = `${entry.name} (${copy})`
      taken.add(name)
      return { ...entry, name }
    })
  }

  async #uploads(stored: Map<string, StoredRevision[]>): Promise<Entry[]> {
    const entries: Entry[] = []
    for (const id of currentScope().uploadIds?.toReversed() ?? []) {
      const revisions = stored.get(uploadSource(id))?.filter(({ isComplete }) => isComplete)
      if (!revisions?.[0]) continue
      const name = (await uploadName(this.store, id)) ?? id
      entries.push({ name, uploadId: id, sources: [revisions] })
    }
    return entries
  }

  /** Even a name is shown only if what is behind it may be read. The first passage decides. */
  async #isListed({ sources, path }: Entry): Promise<boolean> {
    if (!this.condition && !this.#gate.condition) return true
    if (!this.condition && path !== undefined) return this.#gate.admits(path)
    const [first] = await this.store.read(sources[0]![0]!.id, 0, 1)
    return first !== undefined && this.#admits(first.node)
  }

  /** A filter on a page or a sheet may pass later passages alone. Finding out can take them all. */
  async #isReadable(entry: Entry): Promise<boolean> {
    if (await this.#isListed(entry)) return true
    if (!this.condition) return false
    for await (const _ of this.#nodesIn(entry.sources.flat())) return true
    return false
  }

  #admits(node: Node): boolean {
    return (
      this.#gate.admitsNode(node) &&
      (!this.condition || matchesMetadata(this.condition, node.metadata))
    )
  }
}

/** A store lists revisions in no order, so the nodes have to tell their own places. */
async function inDocumentOrder(nodes: AsyncIterable<Node>): Promise<Node[]> {
  const all: Node[] = []
  for await (const node of nodes) all.push(node)
  const pageOf = ({ metadata }: Node): number => Number(metadata?.page_number) || 0
  return all.sort(
    (a, b) =>
      pageOf(a) - pageOf(b) ||
      (a.startCharIdx ?? 0) - (b.startCharIdx ?? 0) ||
      inNaturalOrder(a.id_, b.id_),
  )
}

function sharedEntries(stored: Map<string, StoredRevision[]>): Entry[] {
  const entries = new Map<string, Entry>()
  for (const source of [...stored.keys()].sort(inNaturalOrder)) {
    const [, kind, id] = /^(file|page|document):(.*)$/s.exec(source) ?? []
    const complete = stored.get(source)?.filter(({ isComplete }) => isComplete) ?? []
    if (id === undefined || complete.length === 0) continue
    // Readers number the documents of a file.
    const whole = kind === 'document' ? id.replace(/#\d+$/, '') : id
    const revisions = kind === 'document' ? complete : complete.slice(0, 1)
    const key = `${kind}:${whole}`
    if (entries.get(key)?.sources.push(revisions)) continue
    // An absolute path would tell every user how the server's disk is laid out.
    const name = isAbsolute(whole) ? whole.split(/[\\/]/).slice(-2).join('/') : whole
    entries.set(key, { name, sources: [revisions], path: kind === 'file' ? id : undefined })
  }
  return [...entries.values()]
}
