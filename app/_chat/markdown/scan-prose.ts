import {
  type Citation,
  citationAt,
  citationStart,
  splitCitations,
} from '../../../lib/protocol/citation.ts'
import { addressIn, bareUrl } from './bare-url.ts'
import { containerPrefix } from './fence.ts'
import { type Formula, formulaAt, formulaStart } from './formula.ts'
import { lift } from './lifted.ts'

export interface Piece {
  /** As it was written. */
  source: string
  /** As the parser needs it. */
  markdown: string
  citation?: Citation
}

export interface Prose {
  pieces: Piece[]
  /** Where its line ends. A formula may have carried it over several. */
  end: number
}

/** How a line stands to tables. Bars in a row's maths and code may or may not end its cells. */
export type Bars = 'no-table' | 'kept' | 'end-cells'

const codeSpan = /(?<!`)(?<ticks>`+)(?!`).+?(?<!`)\k<ticks>(?!`)/
const linkTarget = /(?<=\])\((?!citation:)[^\s()]*\)|<[a-z]{2,32}:[^\s<>]*>/
const token = new RegExp(
  [
    `(?<code>${codeSpan.source})`,
    `(?<url>${bareUrl.source})`,
    linkTarget.source,
    `(?<opening>${formulaStart.source})`,
    String.raw`(?<bracket>${citationStart.source})|\\.|(?<end>\n)`,
  ].join('|'),
  'giu',
)

/** Some prompts ask for `[citation:id]()`. */
const targetOfCitation = /^\((?!citation:)[!-'*-~]*\)/i

export const plain = (source: string): Piece => ({ source, markdown: source })

/** Reads the line that begins at `start`, which is not code. */
export function scanProse(text: string, start: number, bars: Bars): Prose {
  const pieces: Piece[] = []
  const addText = (from: number, to: number) => pieces.push(plain(text.slice(from, to)))
  let done = start
  for (let from = start; ;) {
    token.lastIndex = from
    const match = token.exec(text)
    if (!match || match.groups?.end) {
      const end = match?.index ?? text.length
      addText(done, end)
      return { pieces, end }
    }
    const found = read(match, start, bars)
    from = match.index + (found?.length ?? match[0].length)
    if (!found) continue
    addText(done, match.index)
    pieces.push(...found.pieces)
    done = from
  }
}

interface Found {
  pieces: Piece[]
  length: number
}

function read(match: RegExpExecArray, lineStart: number, bars: Bars): Found | undefined {
  const { index, input: text, groups: { code, url, opening, bracket } = {} } = match
  if (code && bars === 'kept') return one(code, code.replace(/(?<!\\)\|/g, '\\|'))
  if (url) return readUrl(url, text.charAt(index + url.length))

  const citation = (opening ?? bracket) && citationAt(text, index)
  if (citation) {
    const end = index + citation.text.length
    const target = targetOfCitation.exec(text.slice(end, end + 500))?.[0] ?? ''
    const length = citation.text.length + (citation.fallback ? 0 : target.length)
    return { pieces: [citationPiece(citation)], length }
  }
  if (!opening) return undefined

  const before = text.slice(lineStart, Math.min(index, lineStart + 200))
  const margin = containerPrefix.exec(before)?.[0] ?? ''
  const place = { startsLine: lineStart + margin.length === index, isInTable: bars !== 'no-table' }
  const formula = formulaAt(text, index, opening, place)
  if (!formula || (bars === 'end-cells' && /(?<!\\)\|/.test(formula.source))) return undefined
  const { length } = formula.source
  const endsLine = /^[ \t]*(?:\n|$)/.test(text.slice(index + length, index + length + 100))
  return { pieces: formulaPieces(formula, margin, place.startsLine && endsLine), length }
}

function one(source: string, markdown: string): Found {
  return { pieces: [{ source, markdown }], length: source.length }
}

function readUrl(found: string, next: string): Found {
  const address = addressIn(found)
  const needsEnd = address !== found || /[^\s!-~]/.test(next)
  return one(address, needsEnd ? address + lift('text', '') : address)
}

function citationPiece(citation: Citation): Piece {
  return { source: citation.text, markdown: lift('citation', citation.text), citation }
}

/** The formula, and then any citations that a model put inside it. */
function formulaPieces({ source: written, isClosed }: Formula, margin: string, isAlone: boolean) {
  const parts = splitCitations(written)
  const source = parts.filter((part) => typeof part === 'string').join('')
  const citations = parts.filter((part) => typeof part !== 'string').map(citationPiece)

  const depth = margin.split('>').length - 1
  const unquoted = source.replace(new RegExp(`\\n(?:[ \\t]*>){0,${depth}}`, 'g'), '\n')
  const mayDisplay = !/^(?:\$(?!\$)|\\\()/.test(source)
  const isDisplay = mayDisplay && (isAlone || /\n|\\begin\{|\\tag\b/.test(source))
  const standIn = lift(isClosed ? (isDisplay ? 'display' : 'maths') : 'unfinished', unquoted)
  // As a paragraph of its own, it joins no table above it and is no heading for a rule below.
  const gap = isDisplay && isAlone && margin === '' && citations.length === 0 ? '\n' : ''
  return [{ source, markdown: gap + standIn + gap }, ...citations]
}
