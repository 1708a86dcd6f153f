import { FlowhostError } from '../core/error.ts'
import { logger } from '../core/log.ts'
import type { ModelSettings } from './types.ts'

/** An environment variable, where a blank one counts as unset. */
export function fromEnvironment(name: string): string | undefined {
  return process.env[name]?.trim() || undefined
}

/** What the environment says of the chat model, whichever provider it is from. */
export function modelFromEnvironment(): ModelSettings & { model?: string; effort?: string } {
  const tools = oneOf('MODEL_CALLS_TOOLS', ['true', 'false'])
  return {
    model: fromEnvironment('MODEL'),
    contextWindow: contextWindow(),
    callsTools: tools && tools === 'true',
    effort: fromEnvironment('REASONING_EFFORT')?.toLowerCase(),
  }
}

let reportedWindow: string | undefined

function contextWindow(): number | undefined {
  const given = fromEnvironment('MODEL_CONTEXT_WINDOW')
  if (Number(given) > 0) return Number(given)
  if (given && given !== reportedWindow) {
    reportedWindow = given
    logger().warn(
      `MODEL_CONTEXT_WINDOW=${given} has no effect. Give a number of tokens, such as 8192.`,
    )
  }
  return undefined
}

export function oneOf<const Value extends string>(
  name: string,
  values: Value[],
): Value | undefined {
  const given = fromEnvironment(name)?.toLowerCase()
  const value = values.find((each) => each === given)
  if (value || !given) return value
  throw new FlowhostError(
    'invalid_option',
    `${name} must be ${values.join(' or ')}, not "${given}".`,
  )
}

export function checkedUrl(text: string, setting: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url
  throw new FlowhostError(
    'invalid_base_url',
    `${setting} must be an http or https URL with no password in it, such as http://localhost:11434/v1.`,
  )
}

/** Node's own error for a bad header would quote the key. */
export function checkKey(key: string | undefined, setting: string): void {
  if (!key || !/[^\x20-\x7e]/.test(key)) return
  const message = `The API key holds a line break or a stray character. Check ${setting}.`
  throw new FlowhostError('invalid_api_key', message)
}
