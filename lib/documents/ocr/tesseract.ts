import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { messageOf } from '../../core/error.ts'
import { adminAdvice } from '../admin-advice.ts'
import { skip } from '../skipped.ts'
import { ocrSettings } from './languages.ts'
import type { Picture } from './picture.ts'

export interface Rectangle {
  x0: number
  y0: number
  x1: number
  y1: number
}

export interface SeenWord {
  text: string
  /** From 0 to 100. */
  confidence: number
  bbox: Rectangle
}

export interface SeenLine {
  words: SeenWord[]
  baseline: Rectangle
  rowAttributes: { rowHeight: number }
}

/** The little that we use of `tesseract.js-core`, which comes without types. */
interface Core {
  FS: { writeFile(path: string, bytes: Uint8Array): void; unlink(path: string): void }
  TessBaseAPI: new () => Api
}

interface Api {
  Init(folder: null, languages: string, engineMode: number): number
  SetVariable(name: string, value: string): void
  SetImageFile(exifOrientation: number, radians: number): number
  Recognize(monitor: null): number
  GetJSONText(): string
  Clear(): void
}

/** Tesseract's ways to find text: in columns and paragraphs, or in one block. */
const segmentations = { page: '3', block: '6' }
const neuralEngine = 1

const load = createRequire(import.meta.url)
let loaded: { languages: string; core: Core; api: Api } | undefined

/** The lines of dark, upright text in a picture. It blocks, so call it only in a worker. */
export async function seeLines(
  { pixels, width, height }: Picture,
  segmentation: keyof typeof segmentations,
): Promise<SeenLine[]> {
  const { core, api } = await loadEngine()
  try {
    core.FS.writeFile('/input', Buffer.concat([Buffer.from(`P5 ${width} ${height} 255\n`), pixels]))
    api.SetVariable('tessedit_pageseg_mode', segmentations[segmentation])
    if (api.SetImageFile(1, 0) !== 0 || api.Recognize(null) !== 0)
      throw new Error('Tesseract refused the picture.')
    const page: { blocks: { paragraphs: { lines: SeenLine[] }[] }[] } = JSON.parse(
      api.GetJSONText(),
    )
    api.Clear()
    return page.blocks.flatMap(({ paragraphs }) => paragraphs.flatMap(({ lines }) => lines))
  } catch (error) {
    // Nothing in the memory of a WebAssembly module that has failed can be trusted.
    loaded = undefined
    return ocrFailed(error)
  }
}

/** With this code, the failure costs only the page. */
export function ocrFailed(error: unknown): never {
  throw skip('no-text-layer', `OCR failed: ${messageOf(error).split('\n')[0]}`, error)
}

/** Throws if a language's model is missing. */
export async function loadEngine(): Promise<{ core: Core; api: Api }> {
  const { languages: names, root } = ocrSettings()
  const languages = names.join('+')
  if (loaded?.languages === languages) return loaded

  const models = names.map((name) => ({ name, path: modelPath(name, root) }))
  const start: (options: { printErr(): void }) => Promise<Core> = load(
    'tesseract.js-core/tesseract-core-simd-lstm.js',
  )
  const core = await start({ printErr: () => {} })
  for (const { name, path } of models) {
    core.FS.writeFile(`/${name}.traineddata`, gunzipSync(readFileSync(path)))
  }
  const api = new core.TessBaseAPI()
  if (api.Init(null, languages, neuralEngine) !== 0) {
    throw skip(
      'no-text-layer',
      notSetUp(`the model for "${languages}" is damaged. Install it again.`),
    )
  }
  for (const { name } of models) core.FS.unlink(`/${name}.traineddata`)
  loaded = { languages, core, api }
  return loaded
}

function modelPath(language: string, root: string): string {
  const name = `@tesseract.js-data/${language}`
  const isName = /^[a-z]{3}(_[a-z]+)*$/.test(language)
  for (const { resolve } of isName ? [createRequire(join(root, 'package.json')), load] : []) {
    try {
      return resolve(`${name}/4.0.0_best_int/${language}.traineddata.gz`)
    } catch {
      continue
    }
  }
  const advice = isName
    ? `is not installed. Run: npm install ${name}`
    : 'is not a language. Use codes of three letters, such as eng,deu.'
  throw skip('no-text-layer', notSetUp(`"${language}" in OCR_LANGUAGES ${advice}`))
}

function notSetUp(advice: string): string {
  return `The file needs OCR, which is not set up. ${adminAdvice(advice)}`
}
