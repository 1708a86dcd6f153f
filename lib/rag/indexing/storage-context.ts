import { FlowhostError } from '../../core/error.ts'
import { projectPath } from '../../core/project-folders.ts'
import { EmbeddedVectorStore } from '../stores/embedded/embedded-store.ts'
import type { VectorStore } from '../stores/vector-store.ts'

export interface StorageContextOptions {
  /** The folder of an embedded store. Every change is saved there as it is made. */
  persistDir?: string
  /** Used instead of an embedded store. */
  vectorStore?: VectorStore
}

/** Where an index is kept. */
export class StorageContext {
  readonly vectorStore: VectorStore

  /** With no options, the index lives in memory. */
  constructor({ persistDir, vectorStore }: StorageContextOptions = {}) {
    if (vectorStore && typeof vectorStore.search !== 'function') {
      const message = 'vectorStore must be a Flowhost store, such as new QdrantVectorStore().'
      throw new FlowhostError('invalid_option', message)
    }
    this.vectorStore = vectorStore ?? new EmbeddedVectorStore({ persistDir })
  }

  /**
   * Saves a copy of an embedded index in a folder, replacing any that is there. An index in memory
   * goes to `storage/` by default. A store on a server has nothing to save.
   */
  async persist(target?: string | { persistDir?: string }): Promise<void> {
    const folder = typeof target === 'string' ? target : target?.persistDir
    const store: VectorStore & Partial<EmbeddedVectorStore> = this.vectorStore
    if (folder || !store.file) await store.persist?.(folder ?? projectPath('storage'))
  }
}

export async function storageContextFromDefaults(
  options: StorageContextOptions = {},
): Promise<StorageContext> {
  return new StorageContext(options)
}
