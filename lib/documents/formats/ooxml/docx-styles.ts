import type { Run } from '../../blocks.ts'
import { movedBy } from '../inline/moved-text.ts'
import { childOf, childrenOf, type Element, findAll, isOn, valueAt } from '../markup.ts'

export interface RunStyle extends Pick<Run, 'position' | 'nudge' | 'struck'> {
  font?: string
  isHidden?: boolean
}

export interface ParagraphStyle {
  id?: string
  /** Its level as a heading. */
  level?: number
  list?: string
  depth?: number
  run: RunStyle
}

/** What a Word file's styles say about meaning. Each is worked out once. */
export class WordStyles {
  readonly #definitions: Map<string | undefined, Element>
  readonly #resolved = new Map<string | undefined, ParagraphStyle>([[undefined, { run: {} }]])

  constructor(styles: Element) {
    this.#definitions = new Map(
      findAll(styles, 'style').map((style) => [style.attributes.styleId, style]),
    )
  }

  ofParagraph(properties: Element | undefined): ParagraphStyle {
    return withProperties(this.named(valueAt(properties, 'pStyle')), properties)
  }

  ofRun(properties: Element | undefined, inherited: RunStyle): RunStyle {
    if (!properties) return inherited
    const id = valueAt(properties, 'rStyle')
    return runStyle(properties, id ? { ...inherited, ...this.named(id).run } : inherited)
  }

  /** A style's id is translated with Word, but its name and outline level are not. */
  named(id: string | undefined): ParagraphStyle {
    const known = this.#resolved.get(id)
    if (known) return known
    // A style may be based on itself.
    this.#resolved.set(id, { run: {} })
    const definition = this.#definitions.get(id)
    const base = this.named(valueAt(definition, 'basedOn'))
    const own = withProperties(base, childOf(definition, 'pPr'))
    const heading = /^(?:title|heading ?(\d))$/i.exec(valueAt(definition, 'name') ?? id ?? '')
    const style = {
      ...own,
      id: childOf(definition, 'pPr', 'numPr') ? id : base.id,
      level: heading ? Number(heading[1] ?? 0) : own.level,
      run: runStyle(childOf(definition, 'rPr'), base.run),
    }
    this.#resolved.set(id, style)
    return style
  }
}

function withProperties(base: ParagraphStyle, properties: Element | undefined): ParagraphStyle {
  const outline = valueAt(properties, 'outlineLvl')
  const numbering = childOf(properties, 'numPr')
  if (outline === undefined && !numbering) return base
  const depth = valueAt(numbering, 'ilvl')
  return {
    ...base,
    // Level 9 is body text.
    level:
      outline === undefined ? base.level : Number(outline) < 9 ? Number(outline) + 1 : undefined,
    list: valueAt(numbering, 'numId') ?? base.list,
    depth: depth === undefined ? base.depth : Number(depth),
  }
}

function runStyle(properties: Element | undefined, inherited: RunStyle): RunStyle {
  const style = { ...inherited }
  for (const setting of childrenOf(properties)) {
    const { name } = setting
    if (name === 'vanish') style.isHidden = isOn(setting)
    else if (name === 'strike') style.struck = isOn(setting)
    else if (name === 'dstrike') style.struck ||= isOn(setting)
    else if (name === 'rFonts')
      style.font = setting.attributes.ascii ?? setting.attributes.hAnsi ?? style.font
    else if (name === 'position')
      Object.assign(style, movedBy(parseFloat(setting.attributes.val ?? '')))
    else if (name === 'vertAlign') {
      const { val } = setting.attributes
      style.position = val === 'superscript' || val === 'subscript' ? val : undefined
    }
  }
  return style
}
