import { Parser } from 'htmlparser2'

/** An XML or HTML element. XML names lose their prefix, as every writer picks its own. */
export interface Element {
  name: string
  attributes: Record<string, string>
  children: (Element | string)[]
}

export interface MarkupOptions {
  isHtml?: boolean
  /** Gets each element as it closes. Return true to keep it out of the tree and save memory. */
  consume?: (element: Element) => boolean
}

/** Old pages leave thousands of tags open. As in browsers, those past this depth become siblings. */
const deepestNesting = 256

export function parseMarkup(
  source: string | Buffer,
  { isHtml, consume }: MarkupOptions = {},
): Element {
  const root: Element = { name: '', attributes: {}, children: [] }
  const open = [root]
  const parser = new Parser(
    {
      onopentag(name, attributes) {
        const element = { name: name.slice(name.indexOf(':') + 1), attributes, children: [] }
        open[Math.min(open.length - 1, deepestNesting)]?.children.push(element)
        open.push(element)
      },
      ontext: (text) => open.at(-1)?.children.push(text),
      onclosetag() {
        const element = open.length > 1 && open.pop()
        if (element && consume?.(element)) open.at(-1)?.children.pop()
      },
    },
    { xmlMode: !isHtml, recognizeSelfClosing: true },
  )
  parser.end(typeof source === 'string' ? source : decodeXml(source))
  return root
}

function decodeXml(bytes: Buffer): string {
  const encoding = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8'
  return new TextDecoder(encoding).decode(bytes)
}

export function childrenOf(parent: Element | undefined, name?: string): Element[] {
  const elements = parent?.children.filter((child) => typeof child !== 'string') ?? []
  return name === undefined ? elements : elements.filter((child) => child.name === name)
}

/** Follows a path of child names. */
export function childOf(parent: Element | undefined, ...path: string[]): Element | undefined {
  return path.reduce((element, name) => childrenOf(element, name)[0], parent)
}

/** The outermost elements with one of these names, in document order. */
export function findAll(parent: Element | undefined, ...names: string[]): Element[] {
  return childrenOf(parent).flatMap((child) =>
    names.includes(child.name) ? [child] : findAll(child, ...names),
  )
}

/** An attribute with any prefix, or with none. */
export function attributeOf(element: Element | undefined, name: string): string | undefined {
  const attributes = element?.attributes ?? {}
  // `r:id` stands beside a plain `id` that means something else, so a prefixed name wins.
  return attributes[Object.keys(attributes).find((key) => key.endsWith(`:${name}`)) ?? name]
}

export function textOf(node: Element | string | undefined): string {
  return typeof node === 'string' ? node : (node?.children.map(textOf).join('') ?? '')
}
