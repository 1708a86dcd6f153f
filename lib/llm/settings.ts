import { FlowhostError } from '../core/error.ts'
import { globalSlot } from '../core/global-slot.ts'
import { currentScope } from '../core/scope.ts'
import { LocalEmbedding } from './local/local-embedding.ts'
import { fromEnvironment, ModelServer } from './openai/model-server.ts'
import { OpenAIEmbedding } from './openai/openai-embedding.ts'
import { OpenAI } from './openai/openai.ts'
import { isLLM, toEmbeddingModel, toLLM } from './to-model.ts'
import type { EmbeddingModel, EmbeddingSource, LLM, ModelSource } from './types.ts'

interface Setting<Model> {
  chosen?: Model | null
  derived?: { environment: string; model: Model | undefined }
}

const llm = globalSlot<Setting<ModelSource>>('settings.llm', () => ({}))
const embedModel = globalSlot<Setting<EmbeddingSource>>('settings.embedModel', () => ({}))

/**
 * The models that everything uses unless it is given others. Until one is assigned it comes from
 * the environment. Assign `null` for no model, or `undefined` to return to the environment.
 */
export const Settings = {
  get llm(): LLM | undefined {
    const own = currentScope().app?.models?.llm
    const source = own === undefined ? current(llm, 'MODEL', llmFromEnvironment) : own
    return source ? (isLLM(source) ? source : toLLM(source)) : undefined
  },
  set llm(model: ModelSource | null | undefined) {
    llm.chosen = model
  },
  get embedModel(): EmbeddingModel | undefined {
    const own = currentScope().app?.models?.embedModel
    const source =
      own === undefined ? current(embedModel, 'EMBEDDING_MODEL', embedModelFromEnvironment) : own
    return source ? toEmbeddingModel(source) : undefined
  },
  set embedModel(model: EmbeddingSource | null | undefined) {
    embedModel.chosen = model
  },
}

/** `preferred`, or else `Settings.llm`, or an error that says how to get a model. */
export function requireLlm(preferred?: ModelSource): LLM {
  const model = preferred ?? Settings.llm
  if (model) return toLLM(model)
  throw new FlowhostError(
    'no_model',
    'No chat model is configured. Set OPENAI_API_KEY, or OPENAI_BASE_URL for a compatible server, in .env.',
  )
}

/** `.env` may load after this module does, so a derived model lasts only while its variables do. */
function current<Model>(
  setting: Setting<Model>,
  variable: string,
  derive: () => Model | undefined,
): Model | undefined {
  if (setting.chosen !== undefined) return setting.chosen ?? undefined
  const environment = ['OPENAI_API_KEY', 'OPENAI_BASE_URL', variable].map(fromEnvironment).join()
  if (setting.derived?.environment !== environment) {
    setting.derived = { environment, model: derive() }
  }
  return setting.derived.model
}

function llmFromEnvironment(): LLM | undefined {
  const configured = fromEnvironment('OPENAI_API_KEY') ?? fromEnvironment('OPENAI_BASE_URL')
  return configured ? new OpenAI() : undefined
}

function embedModelFromEnvironment(): EmbeddingModel | undefined {
  const model = fromEnvironment('EMBEDDING_MODEL')
  if (model?.toLowerCase() === 'none') return undefined
  if (model?.startsWith('local:')) return new LocalEmbedding(model.slice('local:'.length))
  if (model) return new OpenAIEmbedding({ model })
  const usesOpenAI = fromEnvironment('OPENAI_API_KEY') && new ModelServer({}).isOpenAI
  return usesOpenAI ? new OpenAIEmbedding() : undefined
}
