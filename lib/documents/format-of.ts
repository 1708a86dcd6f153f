import { extname } from 'node:path'
import type { Bytes } from './bytes.ts'
import { skip } from './skipped.ts'

const documentsAndSlides =
  'docx docm dotx dotm doc dot odt ott pptx pptm ppsx ppsm potx potm odp otp'
const workbooks = 'xlsx xlsm xltx xltm xls xlt ods ots'

const extensions = {
  pdf: 'pdf',
  image: 'png jpg jpeg tif tiff bmp webp gif',
  office: `${documentsAndSlides} ${workbooks} ppt pps pot epub msg`,
  rtf: 'rtf',
  mail: 'eml mht mhtml',
  html: 'html htm xhtml',
  markdown: 'md markdown mdx mdown qmd rmd',
  csv: 'csv tsv tab psv',
  json: 'json jsonl ndjson jsonc geojson',
  text: `txt text log rst adoc asciidoc org tex bib srt vtt xml yaml yml toml ini cfg conf properties
    js jsx mjs cjs ts tsx mts cts vue svelte astro css scss less py pyi rb php pl lua r jl go rs zig
    c h cc cpp cxx hpp cs fs java kt kts scala groovy gradle clj swift m mm dart ex exs erl hs ml
    sh bash zsh ps1 bat sql graphql proto tf diff patch ics vcf`,
}

export type Format = keyof typeof extensions | 'marked-up sheets'

const formats = new Map(
  Object.entries(extensions).flatMap(([format, list]) =>
    list.split(/\s+/).map((extension) => [extension, format as Format]),
  ),
)

const replacements = new Map(
  Object.entries({ xlsb: 'XLSX', numbers: 'XLSX', pages: 'DOCX', wpd: 'DOCX', heic: 'JPEG' }),
)

const signatures: [RegExp, Format][] = [
  [/^%PDF-/, 'pdf'],
  [/^(PK\x03\x04|\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1)/, 'office'],
  [/^(\xef\xbb\xbf)?\s*\{\\rtf/, 'rtf'],
]

const extensionOf = (name: string): string => extname(name).slice(1).toLowerCase()

/** Whether a file of this name can hold a table that the table tool reads. */
export function holdsTables(name: string): boolean {
  const others = 'csv tsv tab psv json jsonl ndjson'
  return isMail(name) || `${workbooks} ${others}`.split(' ').includes(extensionOf(name))
}

export function isMail(name: string): boolean {
  return /\.(eml|msg)$/i.test(name)
}

export function isImage(name: string): boolean {
  return formats.get(extensionOf(name)) === 'image'
}

export function isPdfOrImage(name: string): boolean {
  return /^(pdf|image)$/.test(formats.get(extensionOf(name)) ?? '')
}

/** Whether the text of a file of this name may come from OCR. */
export function mayNeedOcr(name: string): boolean {
  const extension = extensionOf(name)
  if (isMail(name) || documentsAndSlides.split(' ').includes(extension)) return true
  return /^(pdf|image|mail|rtf)$/.test(formats.get(extension) ?? '')
}

/** The extension says whether a file is read at all. If its bytes say otherwise, they say how. */
export function formatOf(name: string, bytes: Bytes): Format {
  const extension = extensionOf(name)
  const named = extension === '' ? 'text' : formats.get(extension)
  if (!named) {
    const advice = `Save it as ${replacements.get(extension) ?? 'PDF or text'}.`
    throw skip('unsupported-format', `.${extension} files cannot be read. ${advice}`)
  }
  if (bytes.length === 0) throw skip('no-text', 'The file is empty.')

  const start = bytes.subarray(0, 512).toString('latin1')
  const signed = signatures.find(([signature]) => signature.test(start))?.[1]
  return (
    signed ?? (/^(doc|dot|xls|msg|rtf|pot)$/.test(extension) ? exportedAs(extension, start) : named)
  )
}

/** Programs export pages and plain text under the names of Office's old formats, which open them. */
function exportedAs(extension: string, start: string): Format {
  if (/[\x01-\b\x0e-\x1a]|\0\0/.test(start) && !/^\xff\xfe/.test(start))
    throw skip('corrupt', `The file is damaged, or is not a .${extension} file.`)
  const text = start.replace(/^[\xbb-\xff]+|\0/g, '').trimStart()
  if (text.startsWith('<')) return extension === 'xls' ? 'marked-up sheets' : 'html'
  if (/^[\w-]+: /.test(text) && /^(mime-version|from|received): /im.test(text)) return 'mail'
  return extension === 'xls' ? 'csv' : 'text'
}
