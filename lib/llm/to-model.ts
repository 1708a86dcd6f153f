import { FlowhostError } from '../core/error.ts'
import { aiSdkEmbedding } from './ai-sdk/ai-sdk-embedding.ts'
import { aiSdkProvider } from './ai-sdk/ai-sdk-provider.ts'
import { wrap } from './call/wrap.ts'
import { customProvider } from './custom-provider.ts'
import { isModel, Model } from './model.ts'
import type {
  CompletionParams,
  EmbeddingModel,
  EmbeddingSource,
  LLM,
  ModelSettings,
  ModelSource,
} from './types.ts'

const models = new WeakMap<ModelSource, LLM>()
const embeddingModels = new WeakMap<EmbeddingSource, EmbeddingModel>()

/** Whether `source` has the whole interface, wrapped or not. */
export function isLLM(source: ModelSource): source is LLM {
  return typeof source === 'object' && 'chat' in source && !!source.complete && !!source.metadata
}

/**
 * Any model as an `LLM` whose calls are cancelled, traced, retried and repaired. Without
 * `settings`, a source always gives the same one, which remembers what it learns of the model.
 */
export function toLLM(source: ModelSource, settings?: ModelSettings): LLM {
  if (settings) return wrapped(source, settings)
  let model = models.get(source)
  if (!model) {
    model = isLLM(source) && isModel(source) ? source : wrapped(source)
    models.set(source, model)
  }
  return model
}

/** Any embedding model as an `EmbeddingModel`. A source always gives the same one. */
export function toEmbeddingModel(source: EmbeddingSource): EmbeddingModel {
  if (typeof source !== 'object') refuse('embedModel', "new OpenAIEmbedding('name')")
  if (!('doEmbed' in source)) return source
  if (!embeddingModels.has(source)) embeddingModels.set(source, aiSdkEmbedding(checked(source)))
  return embeddingModels.get(source)!
}

function wrapped(source: ModelSource, settings?: ModelSettings): LLM {
  if (typeof source !== 'object' || !('doStream' in source || 'chat' in source)) {
    refuse('llm', "openai('name')")
  }
  if ('doStream' in source) return new Model(wrap(aiSdkProvider(checked(source)), settings))
  const model = new Model(wrap(customProvider(source), settings))
  return isLLM(source) ? standingIn(model, source, settings) : model
}

/** `model`, with the class, the `complete` and the further members of the user's own `source`. */
function standingIn(model: Model, source: LLM, settings?: ModelSettings): LLM {
  const completions = customProvider(source, ({ messages, ...rest }) => {
    const params: CompletionParams = { ...rest, prompt: messages[0]!.content }
    return rest.stream ? source.complete({ ...params, stream: true }) : source.complete(params)
  })
  const completer = new Model(wrap(completions, settings))
  const own: Record<PropertyKey, unknown> = {
    chat: model.chat.bind(model),
    complete: completer.complete.bind(completer),
  }
  return new Proxy(model, {
    getPrototypeOf: () => Reflect.getPrototypeOf(source),
    has: (_, key) => key in model || key in source,
    set: (_, key, value) => Reflect.set(source, key, value),
    get(_, key) {
      if (key === 'metadata') return { ...source.metadata, ...model.metadata }
      if (Object.hasOwn(own, key)) return own[key]
      if (Object.hasOwn(model, key)) return Reflect.get(model, key)
      const value: unknown = Reflect.get(source, key)
      return typeof value === 'function' && key !== 'constructor' ? value.bind(source) : value
    },
  })
}

function checked<Source extends { specificationVersion: string }>(source: Source): Source {
  const version = source.specificationVersion
  if (/^v[234]$/.test(version)) return source
  const message = `This AI SDK model follows specification ${version}. Use a release of its package that follows v2, v3 or v4.`
  throw new FlowhostError('invalid_model', message)
}

function refuse(option: string, example: string): never {
  const message = `${option} must be a model, such as ${example} or one of the AI SDK.`
  throw new FlowhostError('invalid_model', message)
}
