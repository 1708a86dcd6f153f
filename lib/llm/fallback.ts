import { logger } from '../core/log.ts'
import { currentScope, inScope, scopedSignal } from '../core/scope.ts'
import { isModel, Model } from './model.ts'
import { toLLM } from './to-model.ts'
import type { ChatResponseChunk, LLM, ModelSource } from './types.ts'

/** A model that tries the next of these when one fails before it has written any text. */
export function fallback(first: ModelSource, ...others: ModelSource[]): LLM {
  const [second, ...rest] = others
  const preferred = toLLM(first)
  if (!second) return preferred
  const spare = fallback(second, ...rest)

  return new Model({
    metadata: () => preferred.metadata,
    learn: async () => (isModel(preferred) ? preferred.learn() : undefined),
    async chat(params) {
      const scope = currentScope()
      const signal = scopedSignal(params.signal)
      const impatiently = <T>(ask: () => T): T => inScope({ ...scope, hasFallback: true }, ask)
      const instead = <T>(err: unknown, ask: () => T): T => {
        if (signal?.aborted) throw err
        logger().warn({ err, model: preferred.metadata.model }, 'Trying the next model')
        return inScope(scope, ask)
      }

      if (!params.stream) {
        const whole = { ...params, stream: false as const }
        return impatiently(() => preferred.chat(whole)).catch((error: unknown) =>
          instead(error, () => spare.chat(whole)),
        )
      }
      const streamed = { ...params, stream: true as const }
      const next = (error: unknown) => instead(error, () => spare.chat(streamed))
      return impatiently(() => preferred.chat(streamed)).then(
        (chunks) => orElse(chunks, next),
        next,
      )
    },
  })
}

async function* orElse(
  chunks: AsyncIterable<ChatResponseChunk>,
  next: (error: unknown) => Promise<AsyncIterable<ChatResponseChunk>>,
): AsyncGenerator<ChatResponseChunk> {
  let hasText = false
  try {
    for await (const chunk of chunks) {
      hasText = (hasText && !chunk.retract) || chunk.delta.trim() !== ''
      yield chunk
    }
  } catch (error) {
    if (hasText) throw error
    yield* await next(error)
  }
}
