import { damaged } from '../../skipped.ts'
import { deepestNesting } from '../markup.ts'

export interface Word {
  name: string
  value?: number
}

/** Text is a character for each byte, since the font that it is set in decides its encoding. */
export type Token = string | Word | Group
export type Group = Token[]

const token = /([^\\{}\r\n]+)|\\'([\da-f]{2})|\\([a-z]{1,32})(-?\d{1,10})? ?|\\([^])|[{}]/gi

export function parseRtf(bytes: Buffer): Group {
  const source = bytes.toString('latin1')
  const open: Group[] = []
  token.lastIndex = 0
  for (let match; (match = token.exec(source));) {
    const [whole, plain, hex, name, digits, sign] = match
    const group = open.at(-1)
    const text =
      plain ?? (hex ? String.fromCharCode(parseInt(hex, 16)) : /^[\\{}]$/.exec(sign ?? '')?.[0])
    if (whole === '{') {
      if (open.length > deepestNesting) throw damaged('its groups lie too deep within each other')
      const inner: Group = []
      group?.push(inner)
      open.push(inner)
    } else if (whole === '}') {
      // Some writers close the document too early, so only a brace with no text after it ends it.
      if (open.length > 1) open.pop()
      else if (group && !/\\par\b/.test(source.slice(token.lastIndex, token.lastIndex + 4096)))
        return group
    } else if (name === 'bin') token.lastIndex += Math.max(0, Number(digits ?? 0))
    else if (text === undefined)
      group?.push({ name: name ?? sign ?? '', value: digits ? Number(digits) : undefined })
    else if (typeof group?.at(-1) === 'string') group.push(`${group.pop()}${text}`)
    else group?.push(text)
  }
  if (open.length !== 1 || !open[0]) throw damaged('it is cut short')
  return open[0]
}

export function isWord(token: Token | undefined): token is Word {
  return typeof token === 'object' && !Array.isArray(token)
}

/** A group that starts with `\*` is skipped by a reader that does not know it. */
export function isSkippable([first]: Group): boolean {
  return isWord(first) && first.name === '*'
}

/** The word that says what a group is for. */
export function purposeOf(group: Group): string {
  const word = group[isSkippable(group) ? 1 : 0]
  return isWord(word) ? word.name : ''
}

export function groupsIn(parent: Group | undefined, purpose: string): Group[] {
  return (parent ?? []).flatMap((child) =>
    !Array.isArray(child) ? [] : purposeOf(child) === purpose ? [child] : groupsIn(child, purpose),
  )
}

export function wordIn(group: Group | undefined, name: string): Word | undefined {
  return group?.find((child): child is Word => isWord(child) && child.name === name)
}

/** A group's own text, without that of the groups in it. */
export function textIn(group: Group | undefined): string {
  return group?.filter((child) => typeof child === 'string').join('') ?? ''
}
