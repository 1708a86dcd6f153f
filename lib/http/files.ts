import { realpath } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { uploadsFolder } from '../chat/authoring/stored-file.ts'
import type { Uploads } from '../chat/uploads/uploads.ts'
import { below } from '../core/below.ts'
import { projectPath } from '../core/project-folders.ts'
import { currentGate } from '../rag/indexing/access.ts'
import { locateIndexedFile } from '../rag/indexing/app-index.ts'
import { sendFileOrText } from './file-text.ts'
import { Refusal } from './refusal.ts'
import type { Resource, Routes } from './resource.ts'

export function fileRoutes(uploads: Uploads): Routes {
  const folderResource = (folder: 'data' | 'output'): Resource => ({
    async GET({ request, caller, params: { '*': path = '' } }) {
      const file = await locate(projectPath(folder), path)
      // A link in output/ may lead to a document too.
      const gate = currentGate()
      const isOpen = file && gate.admits(file) && gate.admits(projectPath(folder, path))
      if (!isOpen) throw new Refusal(404, 'not_found', `There is no such file in ${folder}/.`)
      // Decided by where the file really is, so that no other spelling or link gets around it.
      const upload = await pathInside(projectPath('output', uploadsFolder), file)
      const name = upload === undefined ? path : await uploads.nameOf(caller, upload)
      return sendFileOrText(request, file, name)
    },
  })
  return {
    '/api/files/data/*': folderResource('data'),
    '/api/files/output/*': folderResource('output'),
    /** A file that was indexed from a folder outside `data/`. */
    '/api/files/indexed/*': {
      async GET({ request, params: { '*': path = '' } }) {
        const file = await locateIndexedFile(path)
        if (!file) throw new Refusal(404, 'not_found', 'There is no such file in the index.')
        return sendFileOrText(request, file, basename(path))
      },
    },
  }
}

/** The real path of a file that may be served: inside `folder`, and not hidden. */
export async function locate(folder: string, path: string): Promise<string | undefined> {
  const isHidden = (segments: string[]): boolean => segments.some((name) => name.startsWith('.'))
  if (isHidden(path.split(/[\\/]/))) return undefined
  const file = await realpath(join(/* turbopackIgnore: true */ folder, path)).catch(() => undefined)
  const inside = file && (await pathInside(folder, file))
  return inside && !isHidden(inside.split('/')) ? file : undefined
}

async function pathInside(folder: string, file: string): Promise<string | undefined> {
  const root = await realpath(folder).catch(() => undefined)
  return root === undefined ? undefined : below(root, file)
}
