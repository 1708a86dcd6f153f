import { FlowhostError, isFlowhostError } from '../../core/error.ts'
import { currentScope, inScope } from '../../core/scope.ts'
import { readNodes } from '../../documents/read-file.ts'
import { BackgroundSync, type IndexingOptions } from './background-sync.ts'
import { checkAnalysis, checkModel } from './manifest.ts'
import { type AppIndexOptions, ProjectIndex, projectIndex } from './project-index.ts'
import { RevisionWriter } from './revision-writer.ts'
import { removeSources, storedRevisions } from './revisions.ts'
import { shortId } from './short-id.ts'
import { uploadSource } from './upload-passages.ts'

export type { SyncProgress, SyncReport } from './sync.ts'

export type { AppIndexOptions, ProjectIndex }

export type Indexing = Pick<BackgroundSync, 'firstSync' | 'progress' | 'close'>

export interface Upload {
  id: string
  /** As it was typed. It decides the format. */
  name: string
  path: string
  url: string
}

const healthTimeoutMs = 3000

/** An index for `AppScope.index`. It opens nothing until it is used. */
export function createAppIndex(options: AppIndexOptions): ProjectIndex {
  return new ProjectIndex(options)
}

/** Keeps the app's index in step with `data/` until it is closed. */
export function startIndexing(options: IndexingOptions = {}): Indexing {
  return new BackgroundSync(projectIndex(), options)
}

/** Makes an upload searchable in scopes that name its id, or gives the reason why it cannot be. */
export async function indexUpload(
  upload: Upload,
): Promise<{ code: string; message: string } | undefined> {
  const source = uploadSource(upload.id)
  const metadata = { file_name: upload.name, url: upload.url, upload_id: upload.id }
  try {
    const { vectorStore, embedModel } = projectIndex()
    const stored = (await storedRevisions(vectorStore, [source])).get(source)
    if (stored?.some(({ isComplete }) => isComplete)) return undefined

    const nodes = await readNodes(upload.path, { metadata, signal: currentScope().signal })
    for (const node of nodes) {
      node.excludedLlmMetadataKeys.push('upload_id')
      // The reader names documents after their path, which is private for an upload.
      node.sourceId = upload.id
    }
    const writer = new RevisionWriter(vectorStore, embedModel)
    await writer.write({ source, id: shortId(source), partition: source, nodes, stored })
    await writer.flush()
  } catch (error) {
    if (!isFlowhostError(error)) throw error
    return { code: error.code, message: error.message }
  }
}

export async function removeUploads(ids: readonly string[]): Promise<void> {
  if (ids.length > 0) await removeSources(projectIndex().vectorStore, ids.map(uploadSource))
}

/** Throws the reason if the app's index cannot be searched. */
export async function checkIndex(): Promise<void> {
  const { vectorStore, embedModel } = projectIndex()
  const signal = AbortSignal.timeout(healthTimeoutMs)
  const manifest = await inScope({ signal }, () => vectorStore.manifest()).catch(
    (error: unknown) => {
      if (!signal.aborted) throw error
      const message = `Qdrant did not answer in ${healthTimeoutMs} ms. Check that it runs, and QDRANT_URL.`
      throw new FlowhostError('qdrant_unavailable', message)
    },
  )
  if (!manifest) return
  checkAnalysis(manifest)
  checkModel(manifest, embedModel)
}
