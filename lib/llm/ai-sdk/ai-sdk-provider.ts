import { logger } from '../../core/log.ts'
import type { ModelRequest, Provider, ReplyPart, ReplyParts } from '../call/provider.ts'
import { guessContextWindow } from '../model-catalogue.ts'
import { type Callee, interruptedError } from '../errors/model-error.ts'
import type { AiSdkLanguageModel } from '../types.ts'
import { AiSdkReply } from './ai-sdk-reply.ts'
import { callOptions } from './call-options.ts'
import { dataKey, type LanguageModel, type Part, type Warning } from './specification.ts'
import { toModelError } from './to-model-error.ts'

/** A language model of the AI SDK. */
export function aiSdkProvider(
  source: AiSdkLanguageModel,
  callee: Callee = { model: source.modelId },
): Provider {
  const model = source as LanguageModel
  const warned = new Set<string>()

  function warnOnce(warnings: Warning[] = []): void {
    for (const { feature, setting = feature, details, message = details } of warnings) {
      const text = [setting, message].filter(Boolean).join(': ')
      if (!warned.has(text)) logger().warn({ model: model.modelId }, text)
      warned.add(text)
    }
  }

  async function* streamed(stream: ReadableStream<Part>, signal: AbortSignal): ReplyParts {
    const reply = new AiSdkReply()
    const reader = stream.getReader()
    try {
      for (let next; !(next = await reader.read()).done;) {
        const part = next.value
        if (part.type === 'error') throw part.error
        if (part.warnings) warnOnce(part.warnings)
        yield [reply.read(part)]
      }
    } catch (error) {
      signal.throwIfAborted()
      throw toModelError(error, callee)
    } finally {
      reader.cancel().catch(() => {})
    }
    if (!reply.isFinished) throw interruptedError(callee)
    yield [reply.finish(dataKey(model))]
  }

  async function whole(request: ModelRequest): Promise<ReplyPart[]> {
    const result = await model.doGenerate(callOptions(request, model))
    const { content, response, warnings, finishReason, usage } = result
    const reply = new AiSdkReply()
    warnOnce(warnings)
    const parts = [...content, { type: 'finish', finishReason, usage }].map((part) =>
      reply.read(part),
    )
    const about = { id: response?.id, model: response?.modelId, raw: result }
    return [...parts, reply.finish(dataKey(model)), about]
  }

  return {
    facts: () => ({ model: model.modelId, contextWindow: guessContextWindow(model.modelId) }),
    callee: () => callee,
    attributes: () => ({ 'gen_ai.provider.name': providerName(model) }),
    patience: () => 300_000,
    async send(request) {
      try {
        if (!request.stream) return once(await whole(request))
        return streamed((await model.doStream(callOptions(request, model))).stream, request.signal)
      } catch (error) {
        request.signal.throwIfAborted()
        throw toModelError(error, callee)
      }
    },
  }
}

/** As OpenTelemetry's conventions have it: `anthropic` for `anthropic.messages`. */
export function providerName({ provider }: { provider: string }): string {
  if (!provider.startsWith('google.')) return provider.replace(/\..*/, '')
  return provider.includes('vertex') ? 'gcp.vertex_ai' : 'gcp.gemini'
}

async function* once(parts: ReplyPart[]): ReplyParts {
  yield parts
}
