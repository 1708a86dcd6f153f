import { ListCounter, type ListLevel, NumberedList } from '../inline/list-numbers.ts'
import { shownIn } from '../inline/symbol-fonts.ts'
import { childOf, childrenOf, type Element, findAll, isOn, valueAt } from '../markup.ts'
import type { ParagraphStyle } from './docx-styles.ts'

/** Works out the numbers of headings and clauses, in the order that they are asked for. */
export class WordNumbering {
  readonly #lists = new Map<string | undefined, NumberedList>()

  constructor(numbering: Element) {
    const definitions = findAll(numbering, 'abstractNum')
    const byId = new Map(definitions.map((each) => [each.attributes.abstractNumId, each]))
    const byStyle = new Map(definitions.map((each) => [valueAt(each, 'styleLink') ?? '', each]))
    const counters = new Map<Element | undefined, ListCounter>()

    for (const instance of findAll(numbering, 'num')) {
      const named = byId.get(valueAt(instance, 'abstractNumId'))
      const link = valueAt(named, 'numStyleLink')
      const definition = link ? byStyle.get(link) : named

      const counter = counters.get(definition) ?? new ListCounter()
      counters.set(definition, counter)
      const list = new NumberedList([], counter)
      for (const level of [...childrenOf(definition, 'lvl'), ...findAll(instance, 'lvl')]) {
        list.levels[depthOf(level.attributes.ilvl)] = levelOf(level)
      }
      for (const override of childrenOf(instance, 'lvlOverride')) {
        const start = valueAt(override, 'startOverride')
        if (start !== undefined) list.restarts.set(depthOf(override.attributes.ilvl), Number(start))
      }
      this.#lists.set(instance.attributes.numId, list)
    }
  }

  next(style: ParagraphStyle): { marker?: string; depth?: number } {
    if (style.list === undefined || style.list === '0') return {}
    const list = this.#lists.get(style.list)
    if (!list) return { marker: '•' }
    const depth = depthOf(
      style.depth ?? list.levels.findIndex((level) => style.id && level?.style === style.id),
    )
    return { marker: list.next(depth), depth }
  }
}

function depthOf(level: string | number | undefined): number {
  return Math.max(0, Math.min(8, Math.floor(Number(level)) || 0))
}

function levelOf(level: Element): ListLevel {
  const format = findAll(level, 'numFmt').at(-1)?.attributes.val ?? 'decimal'
  const pattern = valueAt(level, 'lvlText') ?? ''
  const restart = valueAt(level, 'lvlRestart')
  return {
    format,
    pattern:
      format === 'bullet'
        ? shownIn(pattern, childOf(level, 'rPr', 'rFonts')?.attributes.ascii)
        : pattern,
    start: Number(valueAt(level, 'start') ?? 1),
    isLegal: isOn(childOf(level, 'isLgl')),
    restartedBy: restart === undefined ? undefined : Number(restart),
    style: valueAt(level, 'pStyle'),
  }
}
