import { z } from 'zod'
import type { ProviderFacts } from '../call/provider.ts'
import { chooseModel, preferences } from '../model-catalogue.ts'
import type { ModelServer } from './model-server.ts'

export interface ServerFacts extends Partial<ProviderFacts> {
  /** The server could not say yet, so the next call should ask again. */
  isProvisional?: boolean
}

const count = z.number().positive().optional().catch(undefined)
const flag = z.boolean().optional().catch(undefined)
const words = z.array(z.string()).optional().catch(undefined)

const listing = z.object({
  data: z.array(
    z.object({
      id: z.string(),
      // In the words of vLLM, OpenRouter, Groq and Mistral.
      max_model_len: count,
      context_length: count,
      context_window: count,
      max_context_length: count,
    }),
  ),
})
const llamaCppProps = z.object({
  default_generation_settings: z.object({ n_ctx: count }),
  chat_template_caps: z.object({ supports_tools: flag, supports_tool_calls: flag }).optional(),
  modalities: z.object({ vision: flag }).optional(),
})
const ollamaRunning = z.object({
  models: z.array(
    z.object({ name: z.string().optional(), model: z.string().optional(), context_length: count }),
  ),
})
const ollamaModel = z.object({
  parameters: z.string().optional(),
  capabilities: words,
  remote_host: z.string().optional(),
})

/** What Ollama gives a model on a machine with under 24 GiB of video memory. */
const ollamaWindow = 4096

/** Which model to use, unless one is `chosen`, and what its server says of it. Never rejects. */
export async function askServer(server: ModelServer, chosen?: string): Promise<ServerFacts> {
  const isHosted = server.isOpenAI || server.isAzure
  if (isHosted && chosen) return {}
  const [list, props, running] = await Promise.all([
    ask(server, '/models', listing, { ms: chosen ? 3000 : 10_000 }),
    isHosted ? undefined : ask(server, beside(server, 'props'), llamaCppProps),
    isHosted ? undefined : ask(server, beside(server, 'api/ps'), ollamaRunning),
  ])
  const offered = list?.data.map(({ id }) => id) ?? []
  const model = chosen ?? chooseModel(offered, preferences.openai)
  if (props) {
    const caps = props.chat_template_caps
    return {
      model,
      contextWindow: props.default_generation_settings.n_ctx,
      // llama.cpp drops the tools without a word if the model's template has no place for them.
      callsTools: caps && (caps.supports_tools || caps.supports_tool_calls),
      seesImages: props.modalities?.vision,
    }
  }
  if (running && model) return askOllama(server, model, running)
  const entry = list?.data.find(({ id }) => id === model)
  return {
    model,
    contextWindow:
      entry?.max_model_len ??
      entry?.context_length ??
      entry?.context_window ??
      entry?.max_context_length,
    isProvisional: !model,
  }
}

async function askOllama(
  server: ModelServer,
  model: string,
  running: z.infer<typeof ollamaRunning>,
): Promise<ServerFacts> {
  const loaded = (list?: typeof running) =>
    list?.models.find((each) => [model, `${model}:latest`].includes(each.name ?? each.model ?? ''))
  const shown = await ask(server, beside(server, 'api/show'), ollamaModel, { body: { model } })
  const can = (what: string): boolean | undefined => shown?.capabilities?.includes(what)
  const abilities = { model, callsTools: can('tools'), seesImages: can('vision') }
  if (shown?.remote_host) return abilities

  const ownWindow = Number(/^num_ctx\s+(\d+)/m.exec(shown?.parameters ?? '')?.[1]) || undefined
  let entry = loaded(running)
  if (!entry && !ownWindow && shown) {
    // The window is settled when the model loads, which a request with no prompt makes it do.
    const load = { body: { model, stream: false }, ms: 60_000 }
    await ask(server, beside(server, 'api/generate'), z.unknown(), load)
    entry = loaded(await ask(server, beside(server, 'api/ps'), ollamaRunning))
  }
  const window = ownWindow ?? entry?.context_length
  if (window) return { ...abilities, contextWindow: window, truncates: 'surely' }
  return { ...abilities, contextWindow: ollamaWindow, truncates: 'surely', isProvisional: !entry }
}

/** A route of the server's own, which stands beside `/v1`. */
function beside({ url }: ModelServer, path: string): string {
  return new URL(`${url.pathname.replace(/(\/v1)?\/?$/, '')}/${path}`, url).href
}

async function ask<Answer>(
  server: ModelServer,
  path: string,
  schema: z.ZodType<Answer>,
  { body, ms = 3000 }: { body?: object; ms?: number } = {},
): Promise<Answer | undefined> {
  try {
    // Several runs may be waiting for this answer, so none of them can cancel it.
    const response = await server.open(
      server.callee(''),
      AbortSignal.timeout(ms),
      (client, options) =>
        body ? client.post(path, { ...options, body }) : client.get(path, options),
    )
    return schema.parse(await response.json())
  } catch {
    // If this is a fault, the chat request that follows meets it too, and names it.
    return undefined
  }
}
