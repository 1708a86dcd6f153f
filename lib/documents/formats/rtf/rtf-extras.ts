import type { PastedPicture } from '../../blocks.ts'
import type { Storage } from '../compound-file.ts'
import { officeEquation } from '../inline/equations.ts'
import { checkbox } from '../inline/symbol-fonts.ts'
import { Cursor } from '../legacy/cursor.ts'
import { nativeStream } from '../legacy/packaged-file.ts'
import { storedPicture } from '../legacy/stored-picture.ts'
import type { Element } from '../markup.ts'
import { type Encoding, RtfCharacters } from './rtf-characters.ts'
import { type Group, groupsIn, isWord, purposeOf, textIn, wordIn } from './rtf-groups.ts'

/** RTF stores the elements of a Word equation as groups, each with an `m` before its name. */
export function rtfEquation(math: Group, characters: RtfCharacters, state: Encoding): string {
  const elementsOf = (group: Group): Element[] => {
    const purpose = purposeOf(group)
    if (purpose === 'mmathPict') return []
    const name = purpose.startsWith('m') ? purpose.slice(1) : ''
    const groups = group.filter((token) => Array.isArray(token))
    if (name === 'r' || wordIn(group, 'mr'))
      return [{ name: 't', attributes: {}, children: [characters.plainText(group, state)] }]
    const children = groups.flatMap(elementsOf)
    const val = characters
      .plainText(
        group.filter((token) => !Array.isArray(token)),
        state,
      )
      .trim()
    if (val && children.length === 0) children.push({ name: 't', attributes: {}, children: [val] })
    return name ? [{ name, attributes: { val }, children }] : children
  }
  return officeEquation({ name: '', attributes: {}, children: elementsOf(math) })
}

/** What a checkbox or a drop-down list shows. Nothing for a text field, which stores its text. */
export function formFieldIn(
  field: Group,
  characters: RtfCharacters,
  state: Encoding,
): string | undefined {
  const [form] = groupsIn(field, 'formfield')
  const settings = form?.flatMap((token) => (Array.isArray(token) ? token : [token]))
  const valueOf = (name: string): number | undefined => wordIn(settings, name)?.value
  const result = valueOf('ffres') ?? 25
  const chosen = result === 25 ? (valueOf('ffdefres') ?? 0) : result
  if (valueOf('fftype') === 1) return checkbox(chosen === 1)
  const entry = groupsIn(form, 'ffl')[chosen]
  return entry && characters.plainText(entry, state)
}

/** An embedded object, which is stored in hexadecimal after three names. */
export function objectIn(object: Group): Buffer | Storage | undefined {
  const bytes = bytesIn(groupsIn(object, 'objdata')[0])
  const start = bytes.indexOf('d0cf11e0a1b11ae1', 0, 'hex')
  const isPackage = bytes.toString('latin1', 12, 20).toLowerCase() === 'package\0'
  if (start >= 0 && !isPackage) return bytes.subarray(start)
  if (!wordIn(object, 'objemb')) return undefined
  const native = (): Buffer => {
    const cursor = new Cursor(bytes, 8)
    for (let name = 0; name < 3; name += 1) cursor.bytes(cursor.long())
    return bytes.subarray(cursor.at, cursor.at + 4 + cursor.long())
  }
  return {
    names: [nativeStream],
    stream: (name) => (name === nativeStream ? native() : undefined),
    storage: () => undefined,
  }
}

/** Copies for older programs, previews of objects and equations, bullets, and the page's margins. */
const holdsOtherPictures = /^(nonshppict|shprslt|object|mmathPict|listtable|(header|footer)[lrf]?)$/

export function picturesIn(document: Group): PastedPicture[] {
  const search = (group: Group): Group[] => {
    const purpose = purposeOf(group)
    if (holdsOtherPictures.test(purpose) || wordIn(group, 'deleted')) return []
    return purpose === 'pict'
      ? [group]
      : group.filter((token) => Array.isArray(token)).flatMap(search)
  }
  return search(document).map((picture, index) => storedPicture(index, bytesIn(picture)))
}

function bytesIn(group: Group | undefined): Buffer {
  return Buffer.from(textIn(group).replace(/\s/g, ''), 'hex')
}

/** Outlook keeps the HTML of a mail inside RTF, with `\htmlrtf` around what it added. */
export function wrappedHtml(document: Group): string | undefined {
  if (!wordIn(document, 'fromhtml')) return undefined
  const characters = new RtfCharacters(document)
  const htmlOf = (group: Group, inherited: Encoding & { isAdded?: boolean }): string => {
    const isTag = purposeOf(group) === 'htmltag'
    const isSkipped =
      (isWord(group[0]) && group[0].name === '*') || /^(font|color)tbl$/.test(purposeOf(group))
    if (isSkipped && !isTag) return ''
    const state = isTag ? { fallbackBytes: inherited.fallbackBytes } : { ...inherited }
    const pieces = group.map((token) => {
      if (Array.isArray(token)) return htmlOf(token, state)
      if (isWord(token) && token.name === 'htmlrtf') state.isAdded = token.value !== 0
      const text = isWord(token) && token.name === 'par' ? '\n' : characters.read(token, state)
      return state.isAdded ? '' : (text ?? '')
    })
    characters.endFallback()
    return pieces.join('')
  }
  return htmlOf(document, {})
}
