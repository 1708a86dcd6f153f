import type { Server } from 'node:http'
import type { AccessRules } from '../chat/access.ts'
import type { WorkflowEntry, WorkflowFactory } from '../chat/authoring/workflow-factory.ts'
import type { Identity, SignedIn } from '../chat/caller.ts'
import type { Limits } from '../chat/limits.ts'
import type { ApprovalHook } from '../chat/waiting/announcer.ts'
import type { Schedule } from '../chat/waiting/schedule.ts'
import type { CustomRoutes } from '../http/custom-routes.ts'
import type { Auth } from '../http/identify.ts'
import type { EmbeddingSource, ModelSource } from '../llm/types.ts'
import type { VectorStore } from '../rag/stores/vector-store.ts'
import type { UIConfig } from './ui-config.ts'

/** The options of Next's custom server, which pass through to it. */
export interface NextOptions {
  /** Runs Next's development server. Only a checkout can; the installed page is prebuilt. */
  dev?: boolean
  /** Also keeps the server from printing its URL and the progress of indexing. */
  quiet?: boolean
  /** Has no effect: the page is prebuilt. For `conf.basePath`, use `basePath`. */
  conf?: object
  /** Has no effect. To serve from a server of your own, use `createChatApp`. */
  httpServer?: Server
  turbopack?: boolean
  webpack?: boolean
}

export interface ChatServerOptions<Person extends Identity = Identity> extends NextOptions {
  /** Makes the workflow for each request. */
  workflow?: WorkflowFactory<NoInfer<SignedIn<Person>>>
  /** Several workflows by name. A request's `workflow` picks one; the first is the default. */
  workflows?: Record<
    string,
    WorkflowFactory<NoInfer<SignedIn<Person>>> | WorkflowEntry<NoInfer<SignedIn<Person>>>
  >
  uiConfig?: UIConfig
  /** The folder of `data/`, `output/` and `storage/`. Default: the working directory. */
  root?: string
  /** What `Settings.llm` is inside this app. Default: what it is outside. `null` is no model. */
  llm?: ModelSource | null
  /** What `Settings.embedModel` is inside this app. With `null`, search is by keyword only. */
  embedModel?: EmbeddingSource | null
  /** Holds the index of `data/` and of uploads. Default: `QDRANT_URL`, or else `storage/`. */
  vectorStore?: VectorStore
  /** PostgreSQL, for chats and runs. Default: `DATABASE_URL`, or else SQLite in `storage/`. */
  databaseUrl?: string
  /** Routes of your own, by method and path, such as `POST /api/hooks/:name`. */
  routes?: CustomRoutes<NoInfer<SignedIn<Person>>>
  /** Serves everything under this path, such as `/support`. */
  basePath?: string
  /** Origins that may show the page in a frame, besides its own. */
  frameAncestors?: string | string[]
  /** Default: true. It needs a model. */
  suggestNextQuestions?: boolean
  llamaCloud?: { outputDir?: string; indexSelector?: boolean }
  /** Says who is calling. Chats, runs and uploads then belong to that id, and null is a 401. Default: `oidc()` if `OIDC_ISSUER` is set. */
  auth?: Auth<Person>
  /** Who may read which documents, use which workflows, and manage the server. */
  access?: AccessRules<NoInfer<SignedIn<Person>>>
  /** Runs that start by themselves, once for all instances. */
  schedules?: Schedule<NoInfer<SignedIn<Person>>>[]
  /** Called for each tool call that waits for its `approvers`, so that you can notify them. */
  onApproval?: ApprovalHook
  /** Origins whose pages may call the API, such as `https://app.example.com`. */
  cors?: string | string[]
  /** Host names that a proxy answers to. Default: `FLOWHOST_ALLOWED_HOSTS`, split at commas. */
  allowedHosts?: string[]
  limits?: Partial<Limits>
  /** Deletes chats this long after their last message. Default: `FLOWHOST_RETENTION_DAYS`, or never. */
  retentionDays?: number
  /** Default: `PORT`, or 3000. With 0, a free one is chosen. */
  port?: number
  /** Default: `HOST`, or 127.0.0.1. */
  hostname?: string
}
