/** An XML or HTML element. XML names lose their prefix, as every writer picks its own. */
export interface Element {
  name: string
  readonly attributes: Record<string, string | undefined>
  children: (Element | string)[]
}

/** Old pages leave thousands of tags open. As in browsers, those past this depth become siblings. */
export const deepestNesting = 256

export function elementOf(name: string, children: Element['children'] = []): Element {
  return { name, attributes: {}, children }
}

export function childrenOf(parent: Element | undefined, name?: string): Element[] {
  const elements: Element[] = []
  for (const child of parent?.children ?? []) {
    if (typeof child !== 'string' && (name === undefined || child.name === name))
      elements.push(child)
  }
  return elements
}

/** Follows a path of child names. */
export function childOf(parent: Element | undefined, ...path: string[]): Element | undefined {
  let element = parent
  for (const name of path) {
    element = element?.children.find(
      (child): child is Element => typeof child !== 'string' && child.name === name,
    )
  }
  return element
}

/** The outermost elements with one of these names, in document order. */
export function findAll(parent: Element | undefined, ...names: string[]): Element[] {
  const found: Element[] = []
  const search = ({ children }: Element): void => {
    for (const child of children) {
      if (typeof child === 'string') continue
      if (names.includes(child.name)) found.push(child)
      else search(child)
    }
  }
  if (parent) search(parent)
  return found
}

/** The `val` attribute at the end of a path, which is where Office keeps most settings. */
export function valueAt(parent: Element | undefined, ...path: string[]): string | undefined {
  return childOf(parent, ...path)?.attributes.val
}

/** A setting that is present is on, unless it says otherwise. */
export function isOn(setting: Element | undefined): boolean {
  return setting !== undefined && !/^(0|false|off)$/.test(setting.attributes.val ?? '')
}

export function textOf(node: Element | string | undefined): string {
  return typeof node === 'string' ? node : (node?.children.map(textOf).join('') ?? '')
}
