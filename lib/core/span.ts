import { type Attributes, context, SpanKind, SpanStatusCode, trace } from '@opentelemetry/api'
import { codeOf, messageOf } from './error.ts'
import { currentScope } from './scope.ts'
import { contentAttributes } from './span-content.ts'

export interface TokenUsage {
  inputTokens: number
  outputTokens: number
}

/** One timed piece of a run, as the inspector shows it. */
export interface SpanRecord {
  kind: 'run' | 'step' | 'model' | 'embedding' | 'tool' | 'retrieval'
  name: string
  /** Milliseconds since the epoch. */
  startedAt: number
  durationMs: number
  status: 'success' | 'error' | 'cancelled'
  error?: string
  /** Absent if the model reported none. */
  usage?: TokenUsage
  /** Payloads are kept in dev mode only. */
  input?: unknown
  output?: unknown
}

export interface SpanStart {
  kind: SpanRecord['kind']
  name: string
  /** OpenTelemetry attributes. Never prompts or answers: those go in `input` and `output`. */
  attributes?: Attributes
  input?: unknown
}

export interface SpanEnd {
  error?: unknown
  usage?: TokenUsage
  attributes?: Attributes
  output?: unknown
  /** A span inside this one has recorded the same work, which must not count twice. */
  isRepeat?: boolean
}

export interface Span {
  /** Runs `action` so that spans started inside it become children of this one. */
  run<T>(action: () => T): T
  end(outcome?: SpanEnd): void
}

/** Operation names from OpenTelemetry's conventions for generative AI. */
const operations = {
  run: 'invoke_workflow',
  step: undefined,
  model: 'chat',
  embedding: 'embeddings',
  tool: 'execute_tool',
  retrieval: 'retrieval',
} as const

const remoteKinds = new Set<SpanRecord['kind']>(['model', 'embedding'])

/** Whether an OpenTelemetry SDK is listening. Hot paths skip their spans when none is. */
export function isTracing(): boolean {
  const registry = globalThis as Record<symbol, { trace?: unknown } | undefined>
  return registry[Symbol.for('opentelemetry.js.api.1')]?.trace !== undefined
}

/** Times a piece of work for the run's trace and for OpenTelemetry. Call `end` exactly once. */
export function startSpan({ kind, name, attributes, input }: SpanStart): Span {
  const { onSpan, signal, chat } = currentScope()
  const startedAt = Date.now()
  const started = performance.now()
  const operation = operations[kind]
  // The conventions name every span after its subject, but for a retrieval.
  const title = kind === 'retrieval' ? kind : `${operation ?? kind} ${name}`
  const span = trace.getTracer('flowhost').startSpan(title, {
    kind: remoteKinds.has(kind) ? SpanKind.CLIENT : SpanKind.INTERNAL,
    attributes: {
      'gen_ai.operation.name': operation,
      'gen_ai.conversation.id': chat?.id,
      ...attributes,
    },
  })

  return {
    run: (action) => context.with(trace.setSpan(context.active(), span), action),
    end({ error, usage: used, attributes: endAttributes, output, isRepeat } = {}) {
      const usage = isRepeat ? undefined : used
      const failed = error !== undefined
      if (span.isRecording()) {
        const [finishReason] = [endAttributes?.['gen_ai.response.finish_reasons']].flat()
        span.setAttributes({
          'gen_ai.usage.input_tokens': usage?.inputTokens,
          'gen_ai.usage.output_tokens': kind === 'embedding' ? undefined : usage?.outputTokens,
          ...endAttributes,
          ...contentAttributes({ kind, input, output }, finishReason),
        })
      }
      if (failed) {
        span.setAttribute(
          'error.type',
          codeOf(error) ?? (error instanceof Error ? error.name : '_OTHER'),
        )
        span.setStatus({ code: SpanStatusCode.ERROR })
      }
      span.end()
      if (isRepeat) return
      onSpan?.({
        kind,
        name,
        startedAt,
        durationMs: performance.now() - started,
        status: !failed ? 'success' : signal?.aborted ? 'cancelled' : 'error',
        error: failed ? messageOf(error) : undefined,
        usage,
        input,
        output,
      })
    },
  }
}

/** Runs `action` inside a span. `describe` turns its result into the span's outcome. */
export async function inSpan<T>(
  start: SpanStart,
  action: () => Promise<T>,
  describe: (result: T) => SpanEnd = () => ({}),
): Promise<T> {
  const span = startSpan(start)
  try {
    const result = await span.run(action)
    span.end(describe(result))
    return result
  } catch (error) {
    span.end({ error })
    throw error
  }
}
