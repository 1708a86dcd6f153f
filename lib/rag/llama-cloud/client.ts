import type * as Sdk from '@llamaindex/llama-cloud'
import { FlowhostError } from '../../core/error.ts'
import { isRecord } from '../../core/json.ts'
import { importOptionalPeer } from '../../core/optional-peer.ts'
import { scopedSignal } from '../../core/scope.ts'
import type { LlamaCloudConnection } from './connection.ts'

export interface Session {
  client: Sdk.LlamaCloud
  organizationId?: string
  /** Pass these with every request, so that it stops when the run does. */
  request: { signal?: AbortSignal }
}

/** Runs `action` on the official client, and turns its failures into errors that name the cause. */
export async function withLlamaCloud<T>(
  connection: LlamaCloudConnection,
  action: (session: Session) => Promise<T>,
): Promise<T> {
  const apiKey = connection.apiKey || process.env.LLAMA_CLOUD_API_KEY
  if (!apiKey) {
    throw new FlowhostError(
      'llama_cloud_key_missing',
      'LlamaCloud needs a key. Set LLAMA_CLOUD_API_KEY.',
    )
  }
  const sdk = await importOptionalPeer<typeof Sdk>('@llamaindex/llama-cloud', 'LlamaCloud')
  // Someone is waiting for the answer, and the client's own default is five retries.
  const client = new sdk.LlamaCloud({ apiKey, baseURL: connection.baseUrl, maxRetries: 2 })
  const organizationId =
    connection.organizationId || process.env.LLAMA_CLOUD_ORGANIZATION_ID || undefined
  const signal = scopedSignal()
  try {
    return await action({ client, organizationId, request: { signal } })
  } catch (cause) {
    signal?.throwIfAborted()
    if (!(cause instanceof sdk.APIError)) throw cause
    const [code, message] = explain(cause, new URL(client.baseURL).origin)
    throw new FlowhostError(code, message.replaceAll(apiKey, '***'), { cause })
  }
}

function explain({ status, error }: Sdk.APIError, origin: string): [code: string, message: string] {
  if (status === undefined) {
    return [
      'llama_cloud_unreachable',
      `LlamaCloud did not answer at ${origin}. Check the network and LLAMA_CLOUD_BASE_URL.`,
    ]
  }
  if (status === 401 || status === 403) {
    return [
      'llama_cloud_key_refused',
      `LlamaCloud refused the key. Check LLAMA_CLOUD_API_KEY, and that it belongs to the region at ${origin}.`,
    ]
  }
  if (status === 429) {
    return ['llama_cloud_rate_limited', 'LlamaCloud is limiting requests. Try again in a moment.']
  }
  const detail =
    isRecord(error) && error.detail ? `: ${JSON.stringify(error.detail).slice(0, 300)}` : '.'
  return ['llama_cloud_error', `LlamaCloud answered ${status}${detail}`]
}
