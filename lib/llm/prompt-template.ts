import { FlowhostError } from '../core/error.ts'
import type { ChatMessage } from './types.ts'

export type PromptValues<Variable extends string> = { [Name in Variable]?: string | number }

export interface PromptTemplateOptions<Variable extends string = string> {
  /** Text with `{name}` placeholders. Other braces, as in JSON, are left alone. */
  template: string
  /** The placeholders to fill. Default: every `{name}` in the template. */
  templateVars?: readonly Variable[]
  /** Values that apply unless `format` gives others. */
  options?: PromptValues<NoInfer<Variable>>
}

const placeholder = /\{([A-Za-z_]\w*)\}/g
/** A name in `templateVars` may have any form. */
const inBraces = /\{([^{}]+)\}/g

/** A prompt with named gaps. */
export class PromptTemplate<const Variable extends string = string> {
  readonly template: string
  readonly #variables: readonly Variable[]
  readonly #defaults: PromptValues<Variable>

  constructor(source: string | PromptTemplateOptions<Variable>) {
    const { template, templateVars, options }: PromptTemplateOptions<Variable> =
      typeof source === 'string' ? { template: source } : source
    const found = Array.from(template.matchAll(placeholder), ([, name]) => name as Variable)
    this.template = template
    this.#variables = [...new Set(templateVars ?? found)]
    this.#defaults = options ?? {}
  }

  vars(): Variable[] {
    return [...this.#variables]
  }

  /** Fills the gaps in one pass, so braces inside a value stay as they are. */
  format(values: PromptValues<Variable> = {}): string {
    return this.template.replace(inBraces, (gap, name: Variable) => {
      if (!this.#variables.includes(name)) return gap
      const value = values[name] ?? this.#defaults[name]
      if (value !== undefined) return String(value)
      throw new FlowhostError(
        'missing_prompt_variable',
        `The prompt has no value for ${gap}. Pass one to format(), or remove it from the template.`,
      )
    })
  }

  formatMessages(values?: PromptValues<Variable>): ChatMessage[] {
    return [{ role: 'user', content: this.format(values) }]
  }

  /** A copy with some gaps already filled. */
  partialFormat(values: PromptValues<Variable>): PromptTemplate<Variable> {
    return new PromptTemplate({
      template: this.template,
      templateVars: this.#variables,
      options: { ...this.#defaults, ...values },
    })
  }
}
