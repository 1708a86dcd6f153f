import { codeOf, FlowhostError, isFlowhostError, messageOf } from '../../core/error.ts'
import { withoutSecrets } from '../../core/log.ts'

/** Who was being called, for the words of an error. */
export interface Callee {
  model: string
  origin?: string
  apiKey?: string
  /** What the user would change, such as the name of an environment variable. */
  settings?: { model: string; key?: string; url?: string }
}

export interface Advice {
  /** The same request may well succeed later. */
  transient?: boolean
  retryAfterMs?: number
  /** The model's real window, if the server named it. */
  contextWindow?: number
  /** The estimated size of a prompt that was too long, and that only its author can shorten. */
  promptTokens?: number
  /** The server's own words, without secrets. */
  said?: string
  /** What the model said that it is without. */
  lacks?: 'tools' | 'images'
  /** A call has done all that it could about this, so a call around that one must not. */
  isFinal?: boolean
}

export class ModelError extends FlowhostError {
  readonly advice: Advice

  constructor(code: string, message: string, { cause, ...advice }: Advice & ErrorOptions = {}) {
    super(code, message, cause ? { cause } : undefined)
    this.advice = advice
  }
}

/** The advice of any error of ours, which can be added to. */
export function adviceOf(error: unknown): Advice {
  if (!isFlowhostError(error)) return {}
  const advised: FlowhostError & { advice?: Advice } = error
  return (advised.advice ??= {})
}

/** The subject of a sentence. */
export function nameOf({ origin, model }: Callee): string {
  return origin ? `model server at ${origin}` : `provider of "${model}"`
}

export function settingsOf({ settings }: Callee): Record<'model' | 'key' | 'url', string> {
  return { model: 'the llm option', key: 'its API key', url: 'its base URL', ...settings }
}

export function redact(text: string, { apiKey }: Callee): string {
  // A short key is a placeholder for a local server, and replacing it would garble the text.
  return withoutSecrets(apiKey && apiKey.length >= 8 ? text.replaceAll(apiKey, '***') : text)
}

export function unreachableError(error: unknown, callee: Callee): ModelError {
  let root = error
  while (root instanceof Error && root.cause) root = root.cause
  const reason = codeOf(root) ?? redact(messageOf(root), callee)
  return new ModelError(
    'model_unreachable',
    `Cannot reach the ${nameOf(callee)} (${reason}). Check that it is running and that ${settingsOf(callee).url} is right.`,
    { transient: true },
  )
}

export function interruptedError(callee: Callee): ModelError {
  return new ModelError(
    'model_interrupted',
    `The ${nameOf(callee)} closed the connection before the answer was finished. Try again.`,
    { transient: true },
  )
}

export function gaveUpError(callee: Callee, finishReason: string): ModelError {
  return new ModelError(
    'model_unavailable',
    `The ${nameOf(callee)} stopped before the answer was finished (${finishReason}). Try again.`,
    { transient: true },
  )
}

export function emptyReplyError(callee: Callee, transient: boolean): ModelError {
  return new ModelError(
    'empty_answer',
    `"${callee.model}" answered with no text. Try again, or check that ${settingsOf(callee).model} names a chat model.`,
    { transient },
  )
}

export function silenceError(callee: Callee, milliseconds: number): ModelError {
  return new ModelError(
    'model_timeout',
    `The ${nameOf(callee)} sent nothing for ${milliseconds / 1000} s. Try again, or raise the model's timeout option.`,
  )
}

export function tooLongError(
  { model }: Callee,
  advice?: Advice & ErrorOptions,
  because = '',
): ModelError {
  return new ModelError(
    'context_length_exceeded',
    `The input is too long for the context length of "${model}". Shorten it, start a new chat, or use a model with a larger window.${because}`,
    advice,
  )
}

export function endlessReplyError({ model }: Callee, bytes: number): ModelError {
  return new ModelError(
    'output_too_large',
    `The reply of "${model}", with its reasoning and tool calls, passed the limit of ${bytes} bytes. It may be repeating itself: try again, or set maxTokens. A server's limit is limits.outputBytes.`,
  )
}

export function unreadableError(callee: Callee): ModelError {
  return new ModelError(
    'invalid_model_response',
    `The ${nameOf(callee)} did not answer in the format of its API. Check that ${settingsOf(callee).url} is the API's root, which usually ends in /v1.`,
  )
}
