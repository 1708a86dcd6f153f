// The part of the official client that the store uses. It is declared here so that a project
// compiles without that package.

export interface Status {
  error_code: string | number
  code?: number
  reason: string
  retriable?: boolean
}

export interface Replies {
  describeCollection: { status: Status; properties?: { key: string; value: unknown }[] }
  createCollection: Status
  alterCollectionProperties: Status
  dropCollection: Status
  createIndex: Status
  loadCollectionAsync: Status
  getLoadState: { status: Status; state: string }
  upsert: { status: Status }
  deleteEntities: { status: Status }
  query: { status: Status; data: unknown[] }
  search: { status: Status; results: { id: string; score: number }[] }
}

export type Method = keyof Replies

export type Client = { [Name in Method]: (request: object) => Promise<Replies[Name]> }

export interface ClientModule {
  MilvusClient: new (config: object) => Client
}
