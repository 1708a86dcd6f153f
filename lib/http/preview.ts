import { z } from 'zod'
import { compilePreview } from '../compiler/preview/compile-preview.ts'
import { frameDocument, frameHeaders } from '../compiler/preview/frame-document.ts'
import { readJson } from './read-body.ts'
import type { Routes } from './resource.ts'

/** The body of `POST /api/preview`. */
export const previewRequestSchema = z.object({
  language: z.enum(['html', 'react']),
  code: z.string(),
})
const maxBytes = 2 ** 20

/** The frame in which the canvas runs code, and the compiler for that code. */
export function previewRoutes(frameAncestors: string[]): Routes {
  let document: string | undefined
  return {
    '/api/preview': {
      async GET() {
        document ??= await frameDocument()
        return new Response(document, { headers: frameHeaders(frameAncestors) })
      },
      async POST(call) {
        const { language, code } = await readJson(call, previewRequestSchema, maxBytes)
        return Response.json(await compilePreview(language, code))
      },
    },
  }
}
