import { formatLike, type ListLevel } from '../inline/list-numbers.ts'
import { shownIn } from '../inline/symbol-fonts.ts'
import { childOf, childrenOf, type Element, findAll } from '../markup.ts'
import type { Font } from '../sheets/sheet.ts'

export interface Style extends Font {
  isHidden?: boolean
  isTitle?: boolean
  /** The list style of a paragraph. An empty one turns a heading's number off. */
  list?: string
}

/** What the styles of an OpenDocument file say about meaning. */
export class OdfStyles {
  readonly outline: ListLevel[]
  readonly #definitions = new Map<string, Element>()
  readonly #resolved = new Map<string, Style>()
  readonly #lists = new Map<string | undefined, ListLevel[]>()
  readonly #fonts = new Map<string | undefined, string | undefined>()

  /** Where two roots use one name, the later wins. */
  constructor(...roots: Element[]) {
    const all = roots
      .flatMap((root) => childrenOf(childrenOf(root)[0]))
      .filter(({ name }) => name !== 'body')
      .flatMap((section) => childrenOf(section))
    for (const element of all) {
      const { name, family, 'font-family': font } = element.attributes
      if (element.name === 'font-face') this.#fonts.set(name, font)
      else if (element.name === 'style') this.#definitions.set(`${family} ${name}`, element)
    }
    for (const list of all.filter(({ name }) => name === 'list-style')) {
      this.#lists.set(list.attributes.name, this.#levelsOf(list))
    }
    this.outline = this.#levelsOf(all.find(({ name }) => name === 'outline-style'))
  }

  list(name: string | undefined): ListLevel[] {
    return this.#lists.get(name) ?? []
  }

  named(family: string, name: string | undefined): Style {
    if (name === undefined) return {}
    const key = `${family} ${name}`
    const known = this.#resolved.get(key)
    if (known) return known
    // A style may be its own parent.
    this.#resolved.set(key, {})
    const definition = this.#definitions.get(key)
    const { 'parent-style-name': parent, 'list-style-name': list } = definition?.attributes ?? {}
    const style = { ...this.named(family, parent), ...this.#textStyle(definition) }
    if (name === 'Title') style.isTitle = true
    if (list !== undefined) style.list = list
    if (childOf(definition, 'table-properties')?.attributes.display === 'false')
      style.isHidden = true
    this.#resolved.set(key, style)
    return style
  }

  #textStyle(definition: Element | undefined): Style {
    const set = childOf(definition, 'text-properties')?.attributes ?? {}
    const { 'text-position': position, 'font-weight': weight } = set
    const line = set['text-line-through-style'] ?? set['text-line-through-type']
    const font = this.#fonts.get(set['font-name']) ?? set['font-name'] ?? set['font-family']
    const shift = parseFloat(position?.replace('super', '33').replace('sub', '-33') ?? '')
    const style: Style = {}
    // Text that is moved by less only lines up with a picture.
    if (position)
      style.position = shift >= 15 ? 'superscript' : shift <= -8 ? 'subscript' : undefined
    if (line) style.struck = line !== 'none'
    if (weight) style.isBold = weight === 'bold' || Number(weight) >= 600
    if (font) style.name = font
    if (set.display) style.isHidden = set.display === 'none'
    return style
  }

  #levelsOf(list: Element | undefined): ListLevel[] {
    const levels: ListLevel[] = []
    for (const level of findAll(
      list,
      'list-level-style-number',
      'list-level-style-bullet',
      'outline-level-style',
    )) {
      const set = level.attributes
      const number = Math.max(1, Math.min(10, parseInt(set.level ?? '') || 1))
      const shown = Math.min(number, parseInt(set['display-levels'] ?? '') || 1)
      const counts = Array.from({ length: shown }, (_, at) => `%${number - shown + at + 1}`)
      const pattern =
        set['num-list-format']?.replace(/(%\d)%/g, '$1') ??
        `${set['num-prefix'] ?? ''}${counts.join('.')}${set['num-suffix'] ?? ''}`
      const bullet = set['bullet-char']
      levels[number - 1] = {
        format: bullet === undefined ? formatLike(set['num-format'] ?? '') : 'bullet',
        pattern:
          bullet === undefined
            ? pattern
            : shownIn(
                bullet,
                this.#textStyle(level).name ?? this.named('text', set['style-name']).name,
              ),
        start: Number(set['start-value'] ?? 1),
        isLegal: set['is-legal'] === 'true',
      }
    }
    return levels
  }
}
