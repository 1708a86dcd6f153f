import { FlowhostError } from '../core/error.ts'
import type { JsonObject } from '../core/json.ts'
import * as llm from '../llm/index.ts'
import { requireLlm } from '../llm/settings.ts'
import type { AnyZodSchema } from './tools/tool.ts'

/** `Params`, with a `responseFormat` that may also be a schema of zod 3. */
export type FormatParams<Params> = Omit<Params, 'responseFormat'> & {
  responseFormat?: AnyZodSchema | JsonObject
}

export type ToolCallLLM = llm.LLM & {
  /** False once the model is known to be without tool calling. */
  readonly supportToolCall: boolean
  chat(
    params: FormatParams<llm.ChatParams> & { stream: true },
  ): Promise<AsyncIterable<llm.ChatResponseChunk>>
  chat(params: FormatParams<llm.ChatParams> & { stream?: false }): Promise<llm.ChatResponse>
  complete(
    params: FormatParams<llm.CompletionParams> & { stream: true },
  ): Promise<AsyncIterable<llm.CompletionResponse>>
  complete(
    params: FormatParams<llm.CompletionParams> & { stream?: false },
  ): Promise<llm.CompletionResponse>
}

function asToolCallLLM(model: llm.LLM): ToolCallLLM {
  if (!('supportToolCall' in model)) {
    Object.defineProperty(model, 'supportToolCall', {
      get: () => model.metadata.callsTools !== false,
    })
  }
  return model as ToolCallLLM
}

/** The root's `Settings`, but reading a model that is not configured throws. */
export const Settings = {
  get llm(): ToolCallLLM {
    return asToolCallLLM(requireLlm())
  },
  set llm(model: llm.ModelSource | null | undefined) {
    llm.Settings.llm = model
  },
  get embedModel(): llm.EmbeddingModel {
    const { embedModel } = llm.Settings
    if (embedModel) return embedModel
    throw new FlowhostError(
      'no_model',
      'No embedding model is configured. Assign Settings.embedModel, or set EMBEDDING_MODEL in .env.',
    )
  },
  set embedModel(model: llm.EmbeddingSource | null | undefined) {
    llm.Settings.embedModel = model
  },
}

const useSplitter =
  'Give the index { transformations: [new SentenceSplitter({ chunkSize, chunkOverlap })] }.'

// A program that runs without a type check would otherwise set these to no effect.
for (const [name, advice] of Object.entries({
  chunkSize: useSplitter,
  chunkOverlap: useSplitter,
  nodeParser: useSplitter,
  callbackManager: "Read a run's trace, or use OpenTelemetry.",
})) {
  const refuse = (): never => {
    throw new FlowhostError('invalid_option', `There is no Settings.${name}. ${advice}`)
  }
  Object.defineProperty(Settings, name, { get: refuse, set: refuse })
}

export interface AzureOptions {
  /** Default: `AZURE_OPENAI_ENDPOINT`. */
  endpoint?: string
  /** Default: `AZURE_OPENAI_KEY`. */
  apiKey?: string
  /** Default: the model's name. */
  deployment?: string
  /** Not needed: Azure's v1 API, which is the one that is called, has no dated versions. */
  apiVersion?: string
}

function withAzure<Options extends llm.ConnectionOptions & { model?: string }>(
  given: (Options & { azure?: AzureOptions }) | string,
): Options | string {
  if (typeof given === 'string' || !given.azure) return given
  const { AZURE_OPENAI_ENDPOINT, AZURE_OPENAI_KEY } = process.env
  const endpoint = given.azure.endpoint || AZURE_OPENAI_ENDPOINT
  const apiKey = given.azure.apiKey || given.apiKey || AZURE_OPENAI_KEY
  if (!endpoint || !apiKey) {
    const message =
      'The option "azure" needs an endpoint and an apiKey. Give them, or set AZURE_OPENAI_ENDPOINT and AZURE_OPENAI_KEY.'
    throw new FlowhostError('invalid_option', message)
  }
  const baseURL = `${endpoint.replace(/(\/openai(\/v1)?)?\/*$/, '')}/openai/v1`
  return { ...given, baseURL, apiKey, model: given.azure.deployment || given.model }
}

/** A chat model on OpenAI, on Azure or on any compatible server. */
export class OpenAI extends llm.OpenAI {
  declare readonly supportToolCall: boolean
  declare chat: ToolCallLLM['chat']
  declare complete: ToolCallLLM['complete']

  constructor(options: (llm.OpenAIOptions & { azure?: AzureOptions }) | string = {}) {
    super(withAzure<llm.OpenAIOptions>(options))
    asToolCallLLM(this)
  }
}

/** Short for `new OpenAI(...)`. */
export function openai(...options: ConstructorParameters<typeof OpenAI>): OpenAI {
  return new OpenAI(...options)
}

/** An embedding model on OpenAI, on Azure or on any compatible server. */
export class OpenAIEmbedding extends llm.OpenAIEmbedding {
  constructor(options: (llm.OpenAIEmbeddingOptions & { azure?: AzureOptions }) | string = {}) {
    super(withAzure<llm.OpenAIEmbeddingOptions>(options))
  }
}
