// The character maps, fonts and image decoders that pdf.js fetches by name. They are copied into
// the build as static responses, because pdfjs-dist is not installed in production.

import { readdirSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { packageRoot } from '@/lib/core/package-root.ts'

interface Asset {
  folder: string
  file: string
}

const folders = ['cmaps', 'iccs', 'standard_fonts', 'wasm']

function pathOf(...segments: string[]): string {
  const load = createRequire(join(/* turbopackIgnore: true */ packageRoot, 'package.json'))
  const manifest = load.resolve(/* turbopackIgnore: true */ 'pdfjs-dist/package.json')
  return join(/* turbopackIgnore: true */ dirname(manifest), ...segments)
}

export function generateStaticParams(): Asset[] {
  return folders.flatMap((folder) =>
    readdirSync(/* turbopackIgnore: true */ pathOf(folder))
      .filter((file) => !file.endsWith('.js'))
      .map((file) => ({ folder, file })),
  )
}

export async function GET(
  _request: Request,
  { params }: { params: Promise<Asset> },
): Promise<Response> {
  const { folder, file } = await params
  if (!folders.includes(folder) || !/^\w[\w.-]*$/.test(file))
    return new Response(null, { status: 404 })
  return new Response(readFileSync(/* turbopackIgnore: true */ pathOf(folder, file)), {
    headers: { 'Content-Type': 'application/octet-stream', 'Cache-Control': 'max-age=86400' },
  })
}
