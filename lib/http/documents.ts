import { z } from 'zod'
import { toSourceNode } from '../chat/authoring/sources.ts'
import { settlesWithin } from '../core/settles-within.ts'
import { fileLimits } from '../documents/file-limits.ts'
import { type DocumentList, documentQuerySchema } from '../protocol/people.ts'
import { listDocuments, syncDocuments } from '../rag/indexing/app-index.ts'
import { removeDocument, writeDocument } from '../rag/indexing/document-files.ts'
import { openIndex } from '../rag/indexing/open-index.ts'
import { bodyChunks, readQuery } from './read-body.ts'
import { forAdmins, type Routes } from './resource.ts'

/** A small change is searchable when its response arrives. A large one goes on as `reading`. */
const syncWaitMs = 5000

export const searchQuerySchema = z.object({ q: z.string().trim().min(1).max(6000) })

export function documentRoutes(): Routes {
  return {
    '/api/documents': {
      async GET(call) {
        const { q = '', status, cursor, limit } = readQuery(call, documentQuerySchema)
        const all = await listDocuments()
        const counts = { indexed: 0, reading: 0, skipped: 0 }
        for (const document of all) counts[document.status]++
        const rest = all.filter(
          (document) =>
            (cursor === undefined || document.path > cursor) &&
            (status === undefined || document.status === status) &&
            folded(document.path).includes(folded(q)),
        )
        const documents = rest.slice(0, limit)
        const nextCursor = rest.length > limit ? documents.at(-1)!.path : null
        return Response.json({ documents, counts, nextCursor } satisfies DocumentList)
      },
    },

    '/api/documents/*': {
      PUT: forAdmins(async (call) => {
        const path = await writeDocument(
          call.params['*'] ?? '',
          bodyChunks(call, fileLimits().fileBytes),
        )
        const synced = syncDocuments()
        if (!call.url.searchParams.has('later')) await settlesWithin(syncWaitMs, synced)
        const state = call.url.searchParams.has('later')
          ? undefined
          : (await listDocuments()).find((document) => document.path === path)
        return Response.json(state ?? { path, status: 'reading', warnings: [] })
      }),

      DELETE: forAdmins(async ({ params }) => {
        await removeDocument(params['*'] ?? '')
        await settlesWithin(syncWaitMs, syncDocuments())
        return new Response(null, { status: 204 })
      }),
    },

    '/api/admin/search': {
      GET: forAdmins(async (call) => {
        const found = await (
          await openIndex()
        )
          .asRetriever()
          .retrieve(readQuery(call, searchQuerySchema).q)
        return Response.json({ nodes: found.map(toSourceNode) })
      }),
    },
  }
}

function folded(text: string): string {
  return text.normalize('NFC').toLowerCase()
}
