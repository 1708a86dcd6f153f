import { extname } from 'node:path'
import { passwordProtected } from './formats/archive.ts'
import { skip } from './skipped.ts'

const extensions = {
  pdf: 'pdf',
  zip: 'docx docm dotx xlsx xlsm xltx pptx pptm ppsx potx epub',
  html: 'html htm xhtml',
  markdown: 'md markdown mdx mdown qmd rmd',
  csv: 'csv tsv tab psv',
  json: 'json jsonl ndjson jsonc geojson',
  text: `txt text log rst adoc asciidoc org tex bib srt vtt xml yaml yml toml ini cfg conf properties
    js jsx mjs cjs ts tsx mts cts vue svelte astro css scss less py pyi rb php pl lua r jl go rs zig
    c h cc cpp cxx hpp cs fs java kt kts scala groovy gradle clj swift m mm dart ex exs erl hs ml
    sh bash zsh ps1 bat sql graphql proto tf diff patch`,
}

export type Format = keyof typeof extensions

const formats = new Map(
  Object.entries(extensions).flatMap(([format, list]) =>
    list.split(/\s+/).map((extension) => [`.${extension}`, format as Format]),
  ),
)

const replacements = new Map(
  Object.entries({
    doc: 'DOCX',
    rtf: 'DOCX',
    odt: 'DOCX',
    xls: 'XLSX',
    xlsb: 'XLSX',
    ods: 'XLSX',
    ppt: 'PPTX',
    odp: 'PPTX',
  }),
)

/** Whether a file of this name can hold a table that the table tool reads. */
export function holdsTables(name: string): boolean {
  return /\.(csv|tsv|tab|psv|xlsx|xlsm|json|jsonl|ndjson)$/i.test(name)
}

const oleSignature = '\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1'

/** The extension says whether a file is read at all. If its bytes say otherwise, they say how. */
export function formatOf(name: string, bytes: Buffer): Format {
  const extension = extname(name).toLowerCase()
  const named = extension === '' ? 'text' : formats.get(extension)
  if (!named) {
    const replacement = replacements.get(extension.slice(1))
    const advice = replacement
      ? `Save it as ${replacement} or PDF.`
      : 'Convert it, or register a reader.'
    throw skip('unsupported-format', `${extension} files cannot be read. ${advice}`)
  }
  if (bytes.length === 0) throw skip('no-text', 'The file is empty.')

  const start = bytes.toString('latin1', 0, 8)
  if (start.startsWith('%PDF-')) return 'pdf'
  if (start.startsWith('PK\x03\x04')) return 'zip'
  if (start !== oleSignature) return named
  // Office wraps a locked file in the container of its old formats, under this stream name.
  if (bytes.includes('EncryptedPackage', 0, 'utf16le')) throw passwordProtected()
  throw skip(
    'unsupported-format',
    'The file is in an Office 97-2003 format. Save it as DOCX, XLSX or PPTX.',
  )
}
