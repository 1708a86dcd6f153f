import { FlowhostError } from '../../../core/error.ts'

/** How to reach Milvus. Further settings of the official client, such as `tls`, are passed on. */
export interface MilvusClientConfig {
  /** `host:port` or a URL. Default: `MILVUS_ADDRESS`, or `localhost:19530`. */
  address?: string
  /** An API key, or `user:password`. Default: `MILVUS_TOKEN`. */
  token?: string
  /** Default: `MILVUS_USERNAME`. */
  username?: string
  /** Default: `MILVUS_PASSWORD`. */
  password?: string
  /** Default: whether the address is an `https` URL or `MILVUS_SSL` is `true`. */
  ssl?: boolean
  database?: string
  tls?: object
  channelOptions?: object
}

export interface MilvusVectorStoreOptions extends MilvusClientConfig {
  /** Another name for `address`. */
  uri?: string
  /** Another name for `address`. */
  url?: string
  /** The connection, as LlamaIndex.TS takes it. */
  params?: MilvusClientConfig & { configOrAddress?: string | MilvusClientConfig }
  /** A `MilvusClient` of your own, used instead of the settings above. */
  milvusClient?: object
  /** Default: `flowhost`. It is created on the first write. */
  collectionName?: string
  /** Another name for `collectionName`. */
  collection?: string
  /** Another name for `collectionName`. */
  collection_name?: string
  /** If given, an embedding model of another size is refused. */
  dim?: number
  /** Milliseconds for one request, and for loading the collection. Default: 30,000. */
  timeout?: number
  /** Further attempts after a lost connection or a passing refusal. Default: 3. */
  maxRetries?: number
}

export type ClientConfig = MilvusClientConfig & { address: string }

export function collectionNameOf(options: MilvusVectorStoreOptions): string {
  const name = options.collectionName ?? options.collection ?? options.collection_name ?? 'flowhost'
  if (/^[a-z_]\w{0,254}$/i.test(name)) return name
  throw new FlowhostError(
    'invalid_option',
    `"${name}" cannot name a Milvus collection. Use letters, digits and _, and start with a letter.`,
  )
}

export function clientConfigOf(options: MilvusVectorStoreOptions): ClientConfig {
  const { env } = process
  const { configOrAddress: nested, ...params } = options.params ?? {}
  const given = { ...params, ...(typeof nested === 'string' ? { address: nested } : nested) }
  const address = options.address ?? options.uri ?? options.url ?? given.address
  const url = parseAddress(address ?? (env.MILVUS_ADDRESS || 'localhost:19530'))
  return {
    ...given,
    address: url.address,
    ssl: url.isSecure || (options.ssl ?? given.ssl ?? env.MILVUS_SSL === 'true'),
    token: options.token ?? given.token ?? env.MILVUS_TOKEN,
    username: options.username ?? given.username ?? env.MILVUS_USERNAME,
    password: options.password ?? given.password ?? env.MILVUS_PASSWORD,
    database: options.database ?? given.database,
    tls: options.tls ?? given.tls,
    channelOptions: options.channelOptions ?? given.channelOptions,
  }
}

function parseAddress(text: string): { address: string; isSecure: boolean } {
  const parts = /^(?:(https?|tcp):\/\/)?(\w[\w.-]*|\[[\da-f:]+\])(?::(\d{1,5}))?\/?$/i.exec(text)
  if (!parts || text.endsWith('.db')) {
    throw new FlowhostError(
      'invalid_option',
      'The Milvus address must look like localhost:19530 or https://host, with no password or path. Milvus Lite must run as a server: a .db file cannot be opened from Node.',
    )
  }
  const isSecure = parts[1]?.toLowerCase() === 'https'
  return { address: `${parts[2]}:${parts[3] ?? (isSecure ? 443 : 19530)}`, isSecure }
}
