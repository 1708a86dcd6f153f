import { isFlowhostError } from '../../core/error.ts'
import { isRecord } from '../../core/json.ts'
import { logger } from '../../core/log.ts'
import { adviceOf } from '../errors/model-error.ts'
import type { RequestBody } from './chat-request.ts'

/** Fields that nobody asked for, and so nobody needs to hear about. */
const extras = ['stream_options', 'reasoning.summary', 'include']
/** Fields that tune an answer. Without one, it is still an answer to the same question. */
const tuning = [
  'temperature',
  'top_p',
  'top_k',
  'frequency_penalty',
  'presence_penalty',
  'seed',
  'reasoning_effort',
  'reasoning.effort',
  'text.verbosity',
  'verbosity',
  'parallel_tool_calls',
]
/** What a message may call a field, besides its name. */
const aliases: Record<string, RegExp> = {
  'reasoning.summary': /reasoning summaries|'reasoning'/,
  'reasoning.effort': /'reasoning'/,
  include: /Encrypted content is not supported/,
  reasoning_effort: /does not support thinking/,
}
const otherName: Record<string, string> = {
  max_tokens: 'max_completion_tokens',
  max_completion_tokens: 'max_tokens',
}
const isRefusal =
  /unsupported|unknown|unrecognized|not (support|permitted|allowed)|deprecated|must be verified|extra_forbidden|cannot both/i

/** The fields of a request that one model has refused. They are left out from then on. */
export class RefusedFields {
  readonly #refused = new Set<string>()

  removeFrom(body: RequestBody): RequestBody {
    const kept = { ...body }
    for (const field of this.#refused) {
      const [name = '', inner] = field.split('.')
      const { [name]: value } = kept
      const renamed = otherName[name]
      if (renamed) kept[renamed] ??= value
      const rest = inner && isRecord(value) ? { ...value, [inner]: undefined } : {}
      kept[name] = Object.values(rest).some((each) => each !== undefined) ? rest : undefined
    }
    return kept
  }

  /** True if `error` is about a field of `body` that the next request will be without. */
  learn(error: unknown, body: RequestBody): boolean {
    const { said = '' } = adviceOf(error)
    if (!isFlowhostError(error, 'model_rejected_request') || !isRefusal.test(said)) return false
    // A limit is renamed once, and never dropped.
    const limits = Object.keys(otherName).filter((name) => !this.#refused.has(otherName[name]!))
    const sent = [...extras, ...tuning, ...limits].filter((field) => valueAt(body, field) != null)
    const param = /"param":"([\w.]+)"/.exec(said)?.[1]
    const field =
      sent.find((each) => each === param) ??
      sent.find((each) => each !== 'include' && new RegExp(`\\b${each}\\b`).test(error.message)) ??
      sent.find((each) => aliases[each]?.test(said))
    if (!field) return false
    if (tuning.includes(field) && !this.#refused.has(field)) {
      logger().warn(
        `"${String(body.model)}" does not take ${field}, so it is left out. ${error.message}`,
      )
    }
    this.#refused.add(field)
    return true
  }
}

function valueAt(body: RequestBody, field: string): unknown {
  return field
    .split('.')
    .reduce<unknown>((value, key) => (isRecord(value) ? value[key] : undefined), body)
}
