import { statSync } from 'node:fs'
import { FlowhostError } from '../../core/error.ts'
import { inScope } from '../../core/scope.ts'
import { settlesWithin } from '../../core/settles-within.ts'
import { EmbeddedVectorStore } from '../stores/embedded/embedded-store.ts'
import { QdrantVectorStore } from '../stores/qdrant/qdrant-store.ts'
import type { Manifest, VectorStore } from '../stores/vector-store.ts'
import { BackgroundSync, type IndexingOptions } from './sync/background-sync.ts'
import { checkManifest } from './revisions/manifest.ts'
import { type AppIndexOptions, ProjectIndex, projectIndex } from './project-index.ts'
import { removeSources } from './revisions/revisions.ts'
import { shortId } from './short-id.ts'
import type { SyncReport } from './sync/sync-report.ts'
import { type Upload, type UploadProblem, uploadSource, writeUpload } from './uploads/uploads.ts'

export type { DocumentAccess } from './access.ts'
export { type DocumentState, listDocuments } from './document-list.ts'
export type { SyncProgress, SyncReport } from './sync/sync-report.ts'
export type { AppIndexOptions, ProjectIndex, Upload }

export type Indexing = Pick<BackgroundSync, 'firstSync' | 'progress' | 'close'>

const healthTimeoutMs = 3000

/** A longer search for damage goes on, and a later health check gets its result. */
const verifyWaitMs = 2000

/** An index for `AppScope.index`. It opens nothing until it is used. */
export function createAppIndex(options: AppIndexOptions): ProjectIndex {
  return new ProjectIndex(options)
}

/** Keeps the app's index in step with `data/` until it is closed. */
export function startIndexing(options: IndexingOptions = {}): Indexing {
  return new BackgroundSync(projectIndex(), options)
}

/** Resolves once `data/` as it is now is indexed. Undefined if a server's sync failed. */
export function syncDocuments(): Promise<SyncReport | undefined> {
  const index = projectIndex()
  return index.keeper?.syncNow() ?? inScope({}, () => index.syncData())
}

/** Why the server's latest sync failed, if it did. It is tried again by itself. */
export function indexingFailure(): { error: unknown } | undefined {
  return projectIndex().keeper?.failure
}

/**
 * Makes an upload searchable in scopes that name its id. It gives the reason why that failed, or
 * what is missing, such as a page that could not be read.
 */
export function indexUpload(upload: Upload): Promise<UploadProblem | undefined> {
  const { vectorStore: store, embedModel } = projectIndex()
  return writeUpload({ store, embedModel }, upload)
}

export async function removeUploads(ids: readonly string[]): Promise<void> {
  if (ids.length > 0) await removeSources(projectIndex().vectorStore, ids.map(uploadSource))
}

/** The file behind `/api/files/indexed/<path>`, if it is in the index and the scope may read it. */
export function locateIndexedFile(path: string): Promise<string | undefined> {
  return projectIndex().outsideFiles.locate(path)
}

/**
 * The same for all instances that share an index, and different for any others. It is undefined
 * until something is indexed, and changes with a rebuild.
 */
export async function indexIdentity(): Promise<string | undefined> {
  const { vectorStore } = projectIndex()
  const manifest = await vectorStore.manifest()
  if (!manifest) return undefined
  // A copy of a file, as in a container's image, has the same id but is not shared.
  const file = vectorStore instanceof EmbeddedVectorStore && vectorStore.file
  const stats = file ? statSync(file) : undefined
  return shortId(manifest.id, stats?.ino, stats?.birthtimeMs)
}

/** Throws the reason if the app's index cannot be searched. */
export async function checkIndex(): Promise<void> {
  const { vectorStore, embedModel } = projectIndex()
  const manifest = await manifestInTime(vectorStore)
  if (!manifest) return
  checkManifest(manifest, embedModel)
  const verifying = vectorStore.verify?.()
  if (verifying && (await settlesWithin(verifyWaitMs, verifying))) await verifying
}

async function manifestInTime(store: VectorStore): Promise<Manifest | undefined> {
  const stop = new AbortController()
  const manifest = inScope({ signal: stop.signal }, () => store.manifest())
  if (await settlesWithin(healthTimeoutMs, manifest)) return manifest
  stop.abort()
  const late = `did not answer in ${healthTimeoutMs} ms. Check that it runs`
  throw store instanceof QdrantVectorStore
    ? new FlowhostError('qdrant_unavailable', `Qdrant ${late}, and QDRANT_URL.`)
    : new FlowhostError('store_unavailable', `The vector store ${late}.`)
}
