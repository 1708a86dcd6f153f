import { realpath } from 'node:fs/promises'
import { basename, posix, resolve } from 'node:path'
import { projectPath, projectRoot } from '../../core/project-folders.ts'
import type { Metadata } from '../../documents/index.ts'
import type { VectorStore } from '../stores/vector-store.ts'
import { contentOf } from './sync/file-cache.ts'
import { holdsContent } from './sync/file-revision.ts'
import { projectIndex } from './project-index.ts'
import { chunksOf, type StoredRevision, storedRevisions } from './revisions/revisions.ts'
import { fileName } from './sync/source-folder.ts'
import { uploadSource } from './uploads/uploads.ts'

export interface Section {
  text: string
  metadata: Metadata
}

/**
 * What OCR read in a file when it was indexed, a section for each picture or scanned page.
 * Undefined unless the app's index holds the file as it is now. The caller checks who may have it.
 */
export async function textOfPictures(file: string): Promise<Section[] | undefined> {
  const store = projectIndex().vectorStore
  const revision = await revisionOfFile(store, await realpath(file))
  if (!revision) return undefined

  const sections: Section[] = []
  for await (const { node } of chunksOf(store, revision.id)) {
    const {
      text = '',
      metadata = {},
      startCharIdx: start = 0,
      endCharIdx: end = text.length,
    } = node
    if (!metadata.ocr) continue
    // A later chunk may start with a table's header, or with the end of the chunk before.
    const own = text.slice(start - end)
    const last = start > 0 ? sections.at(-1) : undefined
    if (last && own.startsWith(last.text.slice(start)))
      last.text = last.text.slice(0, start).padEnd(start, '\n') + own
    else sections.push({ text, metadata })
  }
  return sections
}

async function revisionOfFile(
  store: VectorStore,
  realPath: string,
): Promise<StoredRevision | undefined> {
  const leadsThere = async (path: string): Promise<boolean> =>
    (await realpath(path).catch(() => undefined)) === realPath
  const id = basename(realPath)
  if (await leadsThere(projectPath('output', 'uploads', id))) {
    const stored = await storedRevisions(store, [uploadSource(id)])
    return stored.get(uploadSource(id))?.find(({ isComplete }) => isComplete)
  }
  for (const [source, stored] of await storedRevisions(store)) {
    const name = fileName(source)
    if (name === undefined || posix.basename(name) !== id) continue
    if (!(await leadsThere(resolve(/* turbopackIgnore: true */ projectRoot(), name)))) continue
    const content = await contentOf(name, realPath)
    return stored.find((revision) => holdsContent([revision], content))
  }
  return undefined
}
