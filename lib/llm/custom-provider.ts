import { FlowhostError } from '../core/error.ts'
import { isRecord } from '../core/json.ts'
import { currentScope, inScope, type Scope } from '../core/scope.ts'
import type { TokenUsage } from '../core/span.ts'
import type { ModelRequest, Provider, ReplyPart } from './call/provider.ts'
import { extractText } from './extract-text.ts'
import { guessContextWindow } from './model-catalogue.ts'
import type { ChatResponse, ChatResponseChunk, CustomModel, CustomReply } from './types.ts'

/** `text` is what `complete` gives. */
type Piece = string | Partial<ChatResponseChunk & ChatResponse & { text: string }>

/** A user's own model. `ask` is its `chat` unless another method is given. */
export function customProvider(
  source: CustomModel,
  ask: (request: ModelRequest) => Promise<Piece | AsyncIterable<Piece>> | CustomReply = async (
    request,
  ) => source.chat(request),
): Provider {
  const name = (): string => source.metadata?.model ?? 'custom'
  return {
    facts: () => ({
      model: name(),
      contextWindow: source.metadata?.contextWindow ?? guessContextWindow(name()),
      callsTools: source.metadata?.callsTools,
    }),
    callee: () => ({ model: name() }),
    patience: () => Infinity,
    async send(request) {
      const inner = new InnerCalls(request.signal)
      const reply = await inner.watch(() => ask(request))
      if (typeof reply === 'string' || isStream(reply) || hasText(reply))
        return partsOf(reply, inner)
      const message = `The chat() of "${name()}" must return text or { message }, or be an async generator.`
      throw new FlowhostError('invalid_model', message)
    },
  }
}

function isStream(reply: unknown): reply is AsyncIterable<Piece | null | undefined> {
  return Symbol.asyncIterator in Object(reply)
}

function hasText(reply: unknown): boolean {
  return isRecord(reply) && ['message', 'text', 'delta'].some((field) => field in reply)
}

async function* partsOf(
  reply: Piece | AsyncIterable<Piece>,
  inner: InnerCalls,
): AsyncGenerator<ReplyPart[]> {
  if (!isStream(reply)) yield [inner.toPart(reply)]
  else {
    const pieces = reply[Symbol.asyncIterator]()
    try {
      // A generator's body runs in the scope of whoever asks for its next piece.
      for (let next; !(next = await inner.watch(() => pieces.next())).done;) {
        // Passing on another SDK's `delta.content` gives null or undefined now and then.
        yield [inner.toPart(next.value ?? '')]
      }
    } finally {
      await pieces.return?.()
    }
  }
  yield [{ isRelayed: inner.hasCounted() }]
}

/** A user's model often calls one of ours, whose usage and reasoning must not count twice. */
class InnerCalls {
  readonly #scope: Scope
  readonly #usages: (TokenUsage | undefined)[] = []
  /** For a model that gives the body of a response. */
  readonly #decoder = new TextDecoder()
  #isHeard = false
  #usage: TokenUsage | undefined

  constructor(signal: AbortSignal) {
    const outer = currentScope()
    this.#scope = {
      ...outer,
      signal,
      onSpan: (span) => {
        if (span.kind === 'model') this.#usages.push(span.usage)
        outer.onSpan?.(span)
      },
    }
    if (!outer.onModelNews) return
    this.#scope.onModelNews = (news) => {
      this.#isHeard ||= news.kind === 'reasoning'
      // A retraction is told by the outer call, which knows what text came out of it.
      if (news.kind !== 'retract') outer.onModelNews?.(news)
    }
  }

  watch<T>(action: () => T): T {
    return inScope(this.#scope, action)
  }

  toPart(piece: Piece): ReplyPart {
    if (typeof piece === 'string') return { text: piece }
    if (piece instanceof Uint8Array) return { text: this.#decoder.decode(piece, { stream: true }) }
    const { message, delta, text, reasoningDelta, retract, finishReason, usage, raw } = piece
    this.#usage = usage ?? this.#usage
    return {
      text: message ? extractText(message.content) : (delta ?? text),
      reasoning: this.#isHeard ? undefined : reasoningDelta,
      retracts: !!retract,
      options: (message ?? piece).options,
      finishReason,
      usage,
      raw,
    }
  }

  hasCounted(): boolean {
    const own = this.#usage
    return this.#usages.some(
      (usage) =>
        !own || (usage?.inputTokens === own.inputTokens && usage.outputTokens === own.outputTokens),
    )
  }
}
