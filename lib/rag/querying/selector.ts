import { z } from 'zod'
import { FlowhostError } from '../../core/error.ts'
import { type ModelSource, structuredOutput } from '../../llm/index.ts'
import { requireLlm } from '../../llm/settings.ts'

/** Chooses among sources by their descriptions. `index` counts from 0. */
export interface Selector {
  select(
    choices: readonly { description: string }[],
    query: string,
  ): Promise<{ selections: { index: number; reason?: string }[] }>
}

export interface LLMSelectorOptions {
  /** Default: `Settings.llm`. */
  llm?: ModelSource
  /** The most sources to choose. Default: all that are needed. */
  maxOutputs?: number
}

/** Has a model choose the sources that a question needs. */
export class LLMMultiSelector implements Selector {
  constructor(private readonly options: LLMSelectorOptions = {}) {}

  async select(
    choices: readonly { description: string }[],
    query: string,
  ): ReturnType<Selector['select']> {
    if (choices.length === 1) return { selections: [{ index: 0 }] }
    const { llm, maxOutputs = choices.length } = this.options
    const task = maxOutputs === 1 ? 'the one source' : `the sources, at most ${maxOutputs},`
    const list = choices.map(({ description }, index) => `${index + 1}. ${description}`).join('\n')
    const { sources } = await structuredOutput({
      llm: requireLlm(llm),
      schema: z.object({ sources: z.array(z.int().min(1).max(choices.length)).min(1) }),
      messages: [
        {
          role: 'system',
          content: `Choose by number ${task} that can answer the question.\n${list}`,
        },
        { role: 'user', content: query },
      ],
    })
    const chosen = [...new Set(sources)].slice(0, maxOutputs)
    return { selections: chosen.map((number) => ({ index: number - 1 })) }
  }
}

/** Has a model choose the one best source. */
export class LLMSingleSelector extends LLMMultiSelector {
  constructor({ llm }: Pick<LLMSelectorOptions, 'llm'> = {}) {
    super({ llm, maxOutputs: 1 })
  }
}

/** A source is described directly, or by the metadata of a tool. */
export type Described = { description: string } | { metadata: { description: string } }

export function descriptionOf(source: Described): string {
  return 'description' in source ? source.description : source.metadata.description
}

export function checkSources<Source>(sources: readonly Source[] | undefined, option: string): void {
  if (!sources?.length) throw new FlowhostError('invalid_option', `Give at least one of ${option}.`)
}

export async function selectSources<Source extends Described>(
  selector: Selector,
  sources: readonly Source[],
  query: string,
): Promise<Source[]> {
  const choices = sources.map((source) => ({ description: descriptionOf(source) }))
  const { selections } = await selector.select(choices, query)
  return selections.map(({ index }) => {
    const source = sources[index]
    if (source) return source
    throw new FlowhostError(
      'invalid_selection',
      `The selector chose source ${index}, but they run from 0 to ${sources.length - 1}.`,
    )
  })
}
