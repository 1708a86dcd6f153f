import { resolve } from 'node:path'
import type * as documents from '../documents/index.ts'
import { StorageContext, type StorageContextOptions } from '../rag/indexing/storage-context.ts'
import { documentPrefix } from '../rag/indexing/vector-store-index.ts'
import { EmbeddedVectorStore } from '../rag/stores/embedded/embedded-store.ts'
import type { ChunkMark, VectorStore } from '../rag/stores/vector-store.ts'
import { hasSources } from '../tools/tool-output.ts'

export interface NodeWithScore<Metadata extends documents.Metadata = documents.Metadata>
  extends documents.NodeWithScore {
  node: documents.TextNode & { metadata: Metadata }
}

/** The passages behind the output of a query tool. Any other output has none. */
export function getSourceNodesFromToolOutput(output: unknown): NodeWithScore[] {
  return hasSources(output) ? (output.sourceNodes as NodeWithScore[]) : []
}

/** Tells which documents an index holds. Their text is in the vector store. */
export interface SimpleDocumentStore {
  /** Empty while nothing is indexed. */
  toDict(): { 'docstore/metadata'?: Record<string, { docHash: string }> }
}

/** Programs open their storage for each request, and a store loads its vectors when it is opened. */
const storesByFolder = new Map<string, EmbeddedVectorStore>()

function storeIn(persistDir: string | undefined): VectorStore {
  if (!persistDir) return new EmbeddedVectorStore()
  const folder = resolve(/* turbopackIgnore: true */ persistDir)
  const store = storesByFolder.get(folder) ?? new EmbeddedVectorStore({ persistDir: folder })
  storesByFolder.set(folder, store)
  return store
}

/** Its `docStore` knows what the store held when this was called, and what is written through it. */
export async function storageContextFromDefaults({
  persistDir,
  vectorStore = storeIn(persistDir),
}: StorageContextOptions = {}): Promise<StorageContext & { docStore: SimpleDocumentStore }> {
  const sources = new Map<string, string>()
  const context = new StorageContext({ vectorStore: noting(sources, vectorStore) })
  if (await vectorStore.manifest()) note(sources, await vectorStore.ends())

  const toDict: SimpleDocumentStore['toDict'] = () => {
    const entries = [...sources].map(([docHash, source]) => [
      source.replace(documentPrefix, ''),
      { docHash },
    ])
    return entries.length > 0 ? { 'docstore/metadata': Object.fromEntries(entries) } : {}
  }
  return Object.assign(context, { docStore: { toDict } })
}

function note(sources: Map<string, string>, marks: readonly ChunkMark[]): void {
  for (const { revision, source } of marks) sources.set(revision, source)
}

/** `toDict` cannot wait for the store, so each write also updates `sources`, which is by revision. */
function noting(sources: Map<string, string>, store: VectorStore): VectorStore {
  const writes: Pick<VectorStore, 'add' | 'remove' | 'drop'> = {
    async add(chunks) {
      await store.add(chunks)
      note(sources, chunks)
    },
    async remove(revisions) {
      await store.remove(revisions)
      for (const revision of revisions) sources.delete(revision)
    },
    async drop() {
      await store.drop()
      sources.clear()
    },
  }
  return new Proxy(store, {
    get(_, key) {
      const owner = Object.hasOwn(writes, key) ? writes : store
      const value: unknown = Reflect.get(owner, key)
      return typeof value === 'function' && key !== 'constructor' ? value.bind(owner) : value
    },
  })
}
