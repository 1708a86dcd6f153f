import type { Run } from '../../blocks.ts'
import type { Element } from '../markup.ts'

export interface Marks extends Omit<Run, 'text'> {
  font?: string
}

/** A tag, classes and an id, such as `span.price.old`. */
type Step = string[]

interface Rule {
  /** From the outermost element to the one that is styled. */
  steps: Step[]
  declarations: string
}

const meaningful =
  /line-through|vertical-align\s*:\s*(super|sub)|font-family\s*:\s*["']?(symbol|w[ie]\w*dings)|list-style/i
const mostRules = 2000

const marksByTag = new Map<string, Marks>([
  ['sup', { position: 'superscript' }],
  ['sub', { position: 'subscript' }],
  ...['s', 'del', 'strike'].map((tag): [string, Marks] => [tag, { struck: true }]),
])

/**
 * The few style rules that change what a text says. Books and exported documents raise and strike
 * text by class. Rules for a state, such as `:hover`, and those inside `@media` are not applied.
 */
export class PageStyles {
  /** By the last part of their selector. */
  readonly #rules = new Map<string, Rule[]>()

  constructor(sheet: string) {
    const rules = topLevelRules(sheet).filter(({ declarations }) => meaningful.test(declarations))
    for (const { selectors, declarations } of rules.slice(0, mostRules)) {
      for (const selector of selectors
        .split(',', 50)
        .filter((each) => /^[\w\s.#>-]+$/.test(each))) {
        const steps = selector
          .trim()
          .split(/[\s>]+/)
          .map((step) => step.split(/(?=[.#])/))
        const key = steps.at(-1)?.at(-1) ?? ''
        this.#rules.set(key, [...(this.#rules.get(key) ?? []), { steps, declarations }])
      }
    }
  }

  /** All that applies to the last element of `path`, with its own `style` last. */
  declarationsOf(path: Element[]): string {
    const element = path.at(-1)
    const own = element?.attributes.style ?? ''
    if (!element || this.#rules.size === 0) return own
    const matching = namesOf(element)
      .flatMap((name) => this.#rules.get(name) ?? [])
      .filter(({ steps }) => matches(steps, path))
    return [...matching.map(({ declarations }) => declarations), own].join(';')
  }
}

export function marksOf(
  { name, attributes }: Element,
  declarations: string,
  inherited: Marks,
): Marks {
  const byTag = marksByTag.get(name)
  if (!byTag && !declarations && !attributes.face) return inherited
  const last = (property: string): string | undefined =>
    declarations
      .split(';')
      .findLast((each) => each.trim().toLowerCase().startsWith(property))
      ?.replace(/^[^:]*:\s*/, '')
  const marks = { ...inherited, ...byTag }
  const shift = last('vertical-align') ?? ''
  if (/^su(per|b)/i.test(shift))
    marks.position = /^super/i.test(shift) ? 'superscript' : 'subscript'
  if (
    /line-through/i.test(
      last('text-decoration:') ?? last('text-decoration-line') ?? last('text-decoration ') ?? '',
    )
  )
    marks.struck = true
  marks.font = last('font-family') ?? attributes.face ?? marks.font
  return marks
}

function topLevelRules(sheet: string): { selectors: string; declarations: string }[] {
  const rules = []
  let [depth, selectors] = [0, '']
  for (const [, text = '', brace] of sheet
    .replace(/\/\*[^]*?(\*\/|$)|<!--|-->/g, '')
    .matchAll(/([^{}]*)([{}]|$)/g)) {
    if (brace === '{' && depth++ === 0) selectors = text.slice(text.lastIndexOf(';') + 1)
    if (brace === '}' && depth > 0 && --depth === 0) rules.push({ selectors, declarations: text })
  }
  return rules
}

function namesOf({ name, attributes: { class: classes = '', id } }: Element): string[] {
  return [name, ...classes.split(/\s+/).map((each) => `.${each}`), `#${id}`]
}

function matches(steps: Step[], path: Element[]): boolean {
  const fits = (step: Step | undefined, element: Element | undefined): boolean => {
    const names = element ? namesOf(element) : []
    return step?.every((name) => names.includes(name)) ?? false
  }
  if (!fits(steps.at(-1), path.at(-1))) return false
  let next = 0
  for (const element of path.slice(0, -1))
    if (next < steps.length - 1 && fits(steps[next], element)) next += 1
  return next === steps.length - 1
}
