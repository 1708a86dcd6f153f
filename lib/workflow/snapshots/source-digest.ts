import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { digest } from '../digest.ts'
import type { Handler } from '../step.ts'

// Snapshots hold these digests. Changing how they are made breaks saved runs of unnamed steps.

const escape = String.raw`\\.`
const text = String.raw`(?<quote>["'\x60])(?<text>(?:\\[^]|(?!\k<quote>)[^\\])*)\k<quote>`
const comment = String.raw`(?<comment>//.*|/\*[^]*?\*/)`
const word = String.raw`\.?[\p{L}\p{N}_$]+`
const operator = String.raw`[^\s(){},;]`
const token = new RegExp([escape, text, comment, word, operator].join('|'), 'gu')
const minifiedName = /^[A-Za-z_$][\w$]?$/

/** A handler's source, less what formatters and compilers change: comments, spaces, brackets. */
function tokensOf(handler: Handler): string[] {
  return [...Function.prototype.toString.call(handler).matchAll(token)]
    .filter(({ groups }) => !groups?.comment)
    .map(({ 0: match, groups }) => (groups?.quote ? `"${groups.text}"` : match))
}

export function codeDigest(handler: Handler): string {
  return digest(tokensOf(handler).join(' '))
}

/** Leaves out short names too, since a minifier may give them to other things in the next build. */
export function shapeDigest(handler: Handler): string {
  const tokens = tokensOf(handler).map((part) => part.replace(minifiedName, '_'))
  return digest(tokens.join(' '))
}

/** Each file is read once, because a deploy may replace it while the old code still runs. */
const fileDigests = new Map<string, string | undefined>()

/** A digest of the file that called the function in which `origin` was made, if it can be read. */
export function callerDigest(origin: Error): string | undefined {
  const caller = String(origin.stack).split('\n')[2] ?? ''
  const file = /^\s*at (?:.*? \()?(.+):\d+:\d+\)?$/.exec(caller)?.[1]
  if (file === undefined) return undefined
  if (!fileDigests.has(file)) fileDigests.set(file, readDigest(file))
  return fileDigests.get(file)
}

function readDigest(file: string): string | undefined {
  try {
    const path = file.startsWith('file:') ? fileURLToPath(file) : file
    return digest(readFileSync(/* turbopackIgnore: true */ path))
  } catch {
    return undefined
  }
}
