import { type APIError, OpenAI } from 'openai'

export { APIConnectionTimeoutError, APIError } from 'openai'

/** The package keeps only the `error` field of a refusal, and many servers use another. */
export class Client extends OpenAI {
  protected override makeStatusError(
    status: number,
    body: object | undefined,
    text: string | undefined,
    headers: Headers,
  ): APIError {
    return super.makeStatusError(status, { error: body ?? text ?? '' }, text, headers)
  }
}
