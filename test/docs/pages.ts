import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const root = fileURLToPath(new URL('../..', import.meta.url))

/** The pages that people wrote, as paths from the root. `docs/api` is generated. */
export const pages = [
  'README.md',
  ...readdirSync(join(root, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
]

export interface Block {
  page: string
  line: number
  language: string
  /** What follows the language in the fence, such as `no-run`. */
  flag?: string
  code: string
  /** The file to save it as, if the paragraph before it ends as in "Write `chat.ts`:". */
  path?: string
}

const fence = /^```(\w*)(?: (.+))?\n([^]*?)^```$/gm

export function readPage(page: string): string {
  return readFileSync(join(root, page), 'utf8')
}

export function blocksOf(page: string): Block[] {
  const text = readPage(page)
  return [...text.matchAll(fence)].map(({ index, 1: language = '', 2: flag, 3: code = '' }) => {
    const before = text.slice(0, index)
    const named = /`([\w/.-]+)`:\n\n$/.exec(before.slice(-200))?.[1]
    const path = named?.endsWith(`.${language}`) ? named : undefined
    return { page, line: before.split('\n').length, language, flag, code, path }
  })
}

export function withoutBlocks(text: string): string {
  return text.replace(fence, '')
}
