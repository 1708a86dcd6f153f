import { z } from 'zod'
import type { ProviderFacts } from '../call/provider.ts'
import { chooseModel, preferences } from '../model-catalogue.ts'
import { Inquiry } from './inquiry.ts'
import type { ModelServer } from './model-server.ts'

export interface ServerFacts extends Partial<ProviderFacts> {
  /** The server could not say yet, so it is worth asking again. */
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

/** Which model to use, unless one is `chosen`, and what its server says of it. */
export async function askServer(server: ModelServer, chosen?: string): Promise<ServerFacts> {
  const { isHosted } = server
  if (isHosted && chosen) return {}
  const inquiry = new Inquiry(server)
  const [list, props, running] = await Promise.all([
    inquiry.ask('/models', listing),
    isHosted ? undefined : inquiry.askOwn('props', llamaCppProps),
    isHosted ? undefined : inquiry.askOwn('api/ps', ollamaRunning),
  ])
  const offered = list?.data.map(({ id }) => id) ?? []
  const model = chosen ?? chooseModel(offered, preferences.openai)
  if (!model) return { isProvisional: inquiry.isIncomplete }
  const entry = list?.data.find(({ id }) => id === model)
  const contextWindow =
    entry?.max_model_len ??
    entry?.context_length ??
    entry?.context_window ??
    entry?.max_context_length
  const own = props ? fromLlamaCpp(props) : running && (await askOllama(inquiry, model, running))
  return { model, contextWindow, isProvisional: inquiry.isIncomplete, ...own }
}

function fromLlamaCpp(props: z.infer<typeof llamaCppProps>): ServerFacts {
  const caps = props.chat_template_caps
  return {
    contextWindow: props.default_generation_settings.n_ctx,
    // It drops the tools without a word if the model's template has no place for them.
    callsTools: caps && (caps.supports_tools || caps.supports_tool_calls),
    seesImages: props.modalities?.vision,
  }
}

async function askOllama(
  inquiry: Inquiry,
  model: string,
  running: z.infer<typeof ollamaRunning>,
): Promise<ServerFacts> {
  const loaded = (list?: typeof running) =>
    list?.models.find((each) => [model, `${model}:latest`].includes(each.name ?? each.model ?? ''))
  const shown = await inquiry.askOwn('api/show', ollamaModel, { model })
  const can = (what: string): boolean | undefined => shown?.capabilities?.includes(what)
  const abilities = { callsTools: can('tools'), seesImages: can('vision') }
  if (shown?.remote_host) return abilities

  const ownWindow = Number(/^num_ctx\s+(\d+)/m.exec(shown?.parameters ?? '')?.[1]) || undefined
  let entry = loaded(running)
  if (!entry && !ownWindow && shown) {
    // The window is settled when the model loads, which a request with no prompt makes it do.
    await inquiry.askOwn('api/generate', z.unknown(), { model, stream: false }, 60_000)
    entry = loaded(await inquiry.askOwn('api/ps', ollamaRunning))
  }
  const window = entry?.context_length ?? ownWindow
  if (window) return { ...abilities, contextWindow: window, truncates: 'surely' }
  return { ...abilities, contextWindow: ollamaWindow, truncates: 'surely', isProvisional: true }
}
