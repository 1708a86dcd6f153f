import mime from 'mime'
import { isFlowhostError } from '../../../core/error.ts'
import { logger } from '../../../core/log.ts'
import { fileUrl } from '../../../core/project-folders.ts'
import { withoutAdminAdvice } from '../../../documents/admin-advice.ts'
import { listFiles } from '../../../documents/list-files.ts'
import type { VectorStore } from '../../stores/vector-store.ts'
import type { Reason } from '../sync/file-cache.ts'
import { NodeSpool } from '../revisions/node-spool.ts'
import { readForIndex } from '../revisions/read-for-index.ts'
import { RevisionWriter, type WrittenIndex } from '../revisions/revision-writer.ts'
import { storedRevisions } from '../revisions/revisions.ts'
import { shortId } from '../short-id.ts'

export interface Upload {
  id: string
  /** As it was typed. It decides the format. */
  name: string
  path: string
  url: string
}

/** An upload's source, which also names its partition. */
export function uploadSource(id: string): string {
  return `upload:${id}`
}

/** Why an upload cannot be searched, or what is missing from it. */
export interface UploadProblem extends Reason {
  /** The file was read, and then the embedding model or the store failed. */
  mayPass?: true
}

export async function writeUpload(
  index: WrittenIndex,
  upload: Upload,
): Promise<UploadProblem | undefined> {
  const problem = await write(index, upload)
  if (!problem) return undefined
  const message = withoutAdminAdvice(problem.message)
  if (message !== problem.message)
    logger().warn({ upload: upload.id, code: problem.code }, problem.message)
  return { ...problem, message }
}

async function write(
  { store, embedModel }: WrittenIndex,
  upload: Upload,
): Promise<UploadProblem | undefined> {
  const source = uploadSource(upload.id)
  const metadata = { file_name: upload.name, url: upload.url, upload_id: upload.id }
  const nodes = new NodeSpool()
  try {
    const stored = (await storedRevisions(store, [source])).get(source)
    if (stored?.some(({ isComplete }) => isComplete)) return undefined

    const { warnings, failure } = await readForIndex(upload.path, {
      metadata,
      onNode(node) {
        node.excludedLlmMetadataKeys.push('upload_id')
        // The reader names documents after their path, which is private for an upload.
        node.sourceId = upload.id
        nodes.add(node)
      },
    })
    if (failure) return failure
    const writer = new RevisionWriter(store, embedModel)
    await writer.write({ source, id: shortId(source), partition: source, nodes, stored })
    await writer.flush()
    return warnings?.reduce((all, { message }) => ({
      ...all,
      message: `${all.message} ${message}`,
    }))
  } catch (error) {
    if (!isFlowhostError(error)) throw error
    return { code: error.code, message: error.message, mayPass: true }
  } finally {
    nodes.close()
  }
}

/** Reads the uploads that a damaged or deleted index lost. Their ids stand in for their names. */
export async function recoverUploads(index: WrittenIndex, folder: string): Promise<void> {
  for (const { relativePath: id, path } of await listFiles(folder)) {
    if (mime.getType(id)?.startsWith('image/')) continue
    const url = fileUrl('output', `uploads/${id}`)
    const problem = await writeUpload(index, { id, name: id, path, url })
    if (problem?.mayPass) logger().error({ upload: id, code: problem.code }, problem.message)
  }
}

/** The name that an upload was typed under, if it is in the index. */
export async function uploadName(store: VectorStore, id: string): Promise<string | undefined> {
  const source = uploadSource(id)
  const [revision] = (await storedRevisions(store, [source])).get(source) ?? []
  const [first] = revision ? await store.read(revision.id, 0, 1) : []
  const name: unknown = first?.node.metadata?.file_name
  return typeof name === 'string' ? name : undefined
}
