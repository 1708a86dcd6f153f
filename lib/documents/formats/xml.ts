import { deepestNesting, type Element } from './markup.ts'

const entities = new Map(Object.entries({ lt: '<', gt: '>', amp: '&', quot: '"', apos: "'" }))
const attribute = /([^\s=]+)\s*(?:=\s*(?:"([^"]*)"|'([^']*)'))?/g
/** The rest of a tag after its name. A quoted value may hold a `>`. */
const tagRest = /[^>"']*(?:(?:"[^"<]*"|'[^'<]*')[^>"']*)*>/y

/** Most of an Office file is attributes that no reader asks for, so they are parsed on demand. */
class XmlElement implements Element {
  name: string
  children: (Element | string)[] = []
  #source: string
  #attributes?: Element['attributes']

  constructor(name: string, source: string) {
    this.name = name
    this.#source = source
  }

  get attributes(): Element['attributes'] {
    return (this.#attributes ??= attributesOf(this.#source))
  }
}

/**
 * Parses what office programs write, several times faster than a parser that checks it. Entities
 * that a file defines are never expanded. `consume` gets each element as it closes, and returns
 * true to keep it out of the tree and save memory.
 */
export function parseXml(
  source: string | Buffer,
  consume?: (element: Element) => boolean,
): Element {
  const xml = typeof source === 'string' ? source : decode(source)
  const root = new XmlElement('', '')
  const open: Element[] = []
  let parent: Element = root
  let tooDeep = 0

  for (let at = 0; at < xml.length;) {
    const start = indexOrEnd(xml, '<', at)
    if (start > at) parent.children.push(unescape(xml.slice(at, start)))
    const mark = xml[start + 1]

    if (mark === '/') {
      at = indexOrEnd(xml, '>', start) + 1
      if (tooDeep > 0) tooDeep -= 1
      else {
        const closed = parent
        parent = open.pop() ?? root
        if (closed !== root && consume?.(closed)) parent.children.pop()
      }
    } else if (mark === '!' || mark === '?' || mark === undefined) {
      const isText = xml.startsWith('<![CDATA[', start)
      const ending = isText ? ']]>' : xml.startsWith('<!--', start) ? '-->' : '>'
      const end = indexOrEnd(xml, ending, start)
      if (isText) parent.children.push(xml.slice(start + 9, end))
      at = end + ending.length
    } else {
      let nameStart = start + 1
      let nameEnd = nameStart
      for (let code = xml.charCodeAt(nameEnd); code > 32 && code !== 47 && code !== 62;) {
        if (code === 58) nameStart = nameEnd + 1
        code = xml.charCodeAt(++nameEnd)
      }
      tagRest.lastIndex = nameEnd
      if (!tagRest.test(xml)) throw new Error('its XML is malformed or cut short')
      at = tagRest.lastIndex
      const element = new XmlElement(xml.slice(nameStart, nameEnd), xml.slice(nameEnd, at - 1))
      const isEmpty = xml[at - 2] === '/'
      if (!isEmpty || !consume?.(element)) parent.children.push(element)
      if (isEmpty) continue
      if (open.length >= deepestNesting) tooDeep += 1
      else {
        open.push(parent)
        parent = element
      }
    }
  }
  if (open.length > 0) throw new Error('its XML is cut short')
  return root
}

function attributesOf(source: string): Element['attributes'] {
  const attributes: Element['attributes'] = {}
  attribute.lastIndex = 0
  for (let match; (match = attribute.exec(source));) {
    const [, name = '', double, single] = match
    const value = double ?? single
    if (value === undefined || name.startsWith('xmlns')) continue
    const local = name.slice(name.indexOf(':') + 1)
    // `r:id` stands beside a plain `id` that means something else, so a prefixed name wins.
    if (local !== name || attributes[local] === undefined) attributes[local] = unescape(value)
  }
  return attributes
}

function unescape(text: string): string {
  if (!text.includes('&')) return text
  return text.replace(
    /&(?:#(x[\da-f]{1,6}|\d{1,7})|(\w{2,4}));/gi,
    (whole, code?: string, name = '') =>
      code === undefined
        ? (entities.get(name) ?? whole)
        : String.fromCodePoint(Math.min(Number(`0${code}`), 0x10ffff)),
  )
}

function indexOrEnd(text: string, wanted: string, from: number): number {
  const index = text.indexOf(wanted, from)
  return index < 0 ? text.length : index
}

function decode(bytes: Buffer): string {
  const encoding = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8'
  return new TextDecoder(encoding).decode(bytes)
}
