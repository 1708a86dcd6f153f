import { FlowhostError } from '../core/error.ts'
import { globalSlot } from '../core/global-slot.ts'
import { currentScope } from '../core/scope.ts'
import { VendorProvider } from './ai-sdk/vendor-provider.ts'
import { vendors } from './ai-sdk/vendors.ts'
import { wrap } from './call/wrap.ts'
import { fromEnvironment } from './environment.ts'
import { LocalEmbedding } from './local/local-embedding.ts'
import { Model } from './model.ts'
import { ModelServer } from './openai/model-server.ts'
import { OpenAIEmbedding } from './openai/openai-embedding.ts'
import { OpenAI } from './openai/openai.ts'
import { isLLM, toEmbeddingModel, toLLM } from './to-model.ts'
import type { EmbeddingModel, EmbeddingSource, LLM, ModelSource } from './types.ts'

/** In an ejected project, Next gives each route a copy of this module, and all must agree. */
const assigned = globalSlot<{ llm?: ModelSource | null; embedModel?: EmbeddingSource | null }>(
  'settings',
  () => ({}),
)

const connection = ['OPENAI_API_KEY', 'OPENAI_BASE_URL']
const usualLlm = whileUnchanged(llmFromEnvironment, [
  ...connection,
  ...vendors.flatMap(({ keyVariable, urlVariable }) => [keyVariable, urlVariable]),
  ...['MODEL', 'MODEL_CONTEXT_WINDOW', 'MODEL_CALLS_TOOLS', 'REASONING_EFFORT'],
])
const usualEmbedModel = whileUnchanged(embedModelFromEnvironment, [
  ...connection,
  'EMBEDDING_MODEL',
])

/**
 * The models that everything uses unless it is given others: those of the current application,
 * or else those assigned here, or else those of the environment. Assign `null` for no model, or
 * `undefined` to return to the environment.
 */
export const Settings = {
  /** An `LLM` comes back as the object that was assigned. `requireLlm` gives it wrapped. */
  get llm(): LLM | undefined {
    const { llm: own = assigned.llm } = currentScope().app?.models ?? {}
    if (own === undefined) return usualLlm()
    if (own === null) return undefined
    return isLLM(own) ? own : toLLM(own)
  },
  set llm(model: ModelSource | null | undefined) {
    assigned.llm = model
  },
  get embedModel(): EmbeddingModel | undefined {
    const { embedModel: own = assigned.embedModel } = currentScope().app?.models ?? {}
    if (own === undefined) return usualEmbedModel()
    return own === null ? undefined : toEmbeddingModel(own)
  },
  set embedModel(model: EmbeddingSource | null | undefined) {
    assigned.embedModel = model
  },
}

/** `preferred`, or else `Settings.llm`, as `toLLM` gives it; or an error that says how to get one. */
export function requireLlm(preferred?: ModelSource): LLM {
  const model = preferred ?? Settings.llm
  if (model) return toLLM(model)
  throw new FlowhostError(
    'no_model',
    'No chat model is configured. In .env, set OPENAI_API_KEY, ANTHROPIC_API_KEY or GEMINI_API_KEY, or OPENAI_BASE_URL for a compatible server.',
  )
}

/** `.env` may load after this module does, so a model lasts only while its variables do. */
function whileUnchanged<Value>(derive: () => Value, variables: string[]): () => Value {
  let last: { environment: string; value: Value } | undefined
  return () => {
    const environment = variables.map(fromEnvironment).join()
    if (last?.environment !== environment) last = { environment, value: derive() }
    return last.value
  }
}

function llmFromEnvironment(): LLM | undefined {
  if (connection.some(fromEnvironment)) return new OpenAI()
  for (const vendor of vendors) {
    const apiKey = fromEnvironment(vendor.keyVariable)
    if (apiKey) return new Model(wrap(new VendorProvider(vendor, apiKey), {}))
  }
  return undefined
}

function embedModelFromEnvironment(): EmbeddingModel | undefined {
  const model = fromEnvironment('EMBEDDING_MODEL')
  if (model?.toLowerCase() === 'none') return undefined
  if (model?.startsWith('local:')) return new LocalEmbedding(model.slice('local:'.length))
  if (model) return new OpenAIEmbedding({ model })
  const usesOpenAI = fromEnvironment('OPENAI_API_KEY') && new ModelServer({}).isOpenAI
  return usesOpenAI ? new OpenAIEmbedding() : undefined
}
