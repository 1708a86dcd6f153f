import { isAbsolute } from 'node:path'
import { currentScope } from '../../../core/scope.ts'
import { type Condition, foldPath, matchesMetadata } from '../../stores/condition.ts'
import type { Chunk, VectorStore } from '../../stores/vector-store.ts'
import { currentGate } from '../access.ts'
import { chunksOf, type StoredRevision, storedRevisions } from '../revisions.ts'
import { uploadName, uploadSource } from '../uploads.ts'

/** A file, page, upload or inserted document, as the model names it. */
export interface Entry {
  name: string
  isUpload: boolean
  /** In reading order. A file that was inserted as documents has one for each. */
  revisions: StoredRevision[]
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
  async *entries(wanted: (name: string) => boolean = () => true): AsyncGenerator<Entry> {
    const stored = await storedRevisions(this.store)
    const taken = new Set<string>()
    for (const { path, ...entry } of [...(await this.#uploads(stored)), ...sharedEntries(stored)]) {
      let { name } = entry
      for (let copy = 2; taken.has(name); copy++) name = `${entry.name} (${copy})`
      taken.add(name)
      if (wanted(name) && (await this.#isReadable(entry, path))) yield { ...entry, name }
    }
  }

  /** The entries that fit `name` best: exactly, then by the end of their path, then by any part. */
  async find(name: string, most: number): Promise<Entry[]> {
    const folded = foldPath(name.trim()).replace(/^\.?\//, '')
    const tests = [
      (each: string) => each === name,
      (each: string) => `/${foldPath(each)}`.endsWith(`/${folded}`),
      (each: string) => foldPath(each).includes(folded),
    ]
    for (const test of tests) {
      const found: Entry[] = []
      for await (const entry of this.entries(test)) if (found.push(entry) === most) break
      if (found.length > 0) return found
    }
    return []
  }

  async *nodesOf({ revisions }: Entry): AsyncGenerator<Node> {
    for (const { id } of revisions) {
      for await (const { node } of chunksOf(this.store, id)) if (this.#admits(node)) yield node
    }
  }

  async #uploads(stored: Map<string, StoredRevision[]>): Promise<Candidate[]> {
    const entries: Entry[] = []
    for (const id of currentScope().uploadIds?.toReversed() ?? []) {
      const revisions = stored.get(uploadSource(id))?.filter(({ isComplete }) => isComplete)
      if (!revisions?.[0]) continue
      entries.push({ name: (await uploadName(this.store, id)) ?? id, isUpload: true, revisions })
    }
    return entries
  }

  /** Even a name is shown only if what is behind it may be read. */
  async #isReadable({ revisions }: Entry, path: string | undefined): Promise<boolean> {
    if (!this.condition && !this.#gate.condition) return true
    if (!this.condition && path !== undefined) return this.#gate.admits(path)
    const [first] = await this.store.read(revisions[0]!.id, 0, 1)
    return first !== undefined && this.#admits(first.node)
  }

  #admits(node: Node): boolean {
    return (
      this.#gate.admitsNode(node) &&
      (!this.condition || matchesMetadata(this.condition, node.metadata))
    )
  }
}

/** `path` is set for a synced file, whose source tells where it is. */
type Candidate = Entry & { path?: string }

function sharedEntries(stored: Map<string, StoredRevision[]>): Candidate[] {
  const entries = new Map<string, Candidate>()
  for (const source of [...stored.keys()].sort(inNaturalOrder)) {
    const [, kind, id] = /^(file|page|document):(.*)$/s.exec(source) ?? []
    const complete = stored.get(source)?.filter(({ isComplete }) => isComplete) ?? []
    if (id === undefined || complete.length === 0) continue
    // Readers number the documents of a file, and nodes inserted as they are have a revision each.
    const whole = kind === 'document' ? id.replace(/#\d+$/, '') : id
    const revisions = kind === 'document' ? complete : complete.slice(0, 1)
    const key = `${kind}:${whole}`
    if (entries.get(key)?.revisions.push(...revisions)) continue
    // An absolute path would tell every user how the server's disk is laid out.
    const name = isAbsolute(whole) ? whole.split(/[\\/]/).slice(-2).join('/') : whole
    entries.set(key, { name, isUpload: false, revisions, path: kind === 'file' ? id : undefined })
  }
  return [...entries.values()]
}
