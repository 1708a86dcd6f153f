import type { Server } from 'node:http'
import { z } from 'zod'
import { type Limits, limitsSchema } from '../chat/limits.ts'
import type { WorkflowEntry, WorkflowFactory } from '../chat/authoring/workflow-factory.ts'
import { FlowhostError } from '../core/error.ts'
import { describeIssues } from '../core/zod-issues.ts'
import type { Auth } from '../http/identify.ts'

export interface UIConfig {
  /** Shown in the page's header and tab. */
  title?: string
  starterQuestions?: string[]
  /** Default: false. */
  enableFileUpload?: boolean
  /** The folder of components that render `data-*` parts. Default: none. */
  componentsDir?: string
  /** The folder of `header.tsx` and `footer.tsx`. Default: `layout`. */
  layoutDir?: string
  /** Lets this machine edit the workflow in the page, and shows errors and payloads in full. */
  devMode?: boolean
  /** Another name for `devMode`. */
  dev_mode?: boolean
  /** The file that dev mode edits. Default: `src/app/workflow.ts` or `app/src/workflow.ts`. */
  workflowFile?: string
}

/** The options of Next's custom server, which pass through to it. */
export interface NextOptions {
  /** Runs Next's development server. Only a checkout can; the installed page is prebuilt. */
  dev?: boolean
  /** Also keeps the server from printing its URL and the progress of indexing. */
  quiet?: boolean
  conf?: object
  httpServer?: Server
  turbopack?: boolean
  webpack?: boolean
}

export interface ChatServerOptions extends NextOptions {
  /** Makes the workflow for each request. */
  workflow?: WorkflowFactory
  /** Several workflows by name. A request's `workflow` picks one; the first is the default. */
  workflows?: Record<string, WorkflowFactory | WorkflowEntry>
  uiConfig?: UIConfig
  /** Default: true. It needs a model. */
  suggestNextQuestions?: boolean
  llamaCloud?: { outputDir?: string; indexSelector?: boolean }
  /** Says who is calling. Chats, runs and uploads then belong to that id, and null is a 401. */
  auth?: Auth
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

function functionSchema<T>(error: string): z.ZodType<T> {
  return z.custom<T>((value) => typeof value === 'function', { error })
}

const factorySchema = functionSchema<WorkflowFactory>(
  'Give a function that returns a workflow, such as () => agent({ tools })',
)

const entrySchema = z.preprocess(
  (entry) => (typeof entry === 'function' ? { factory: entry } : entry),
  z.object({
    factory: factorySchema,
    title: z.string().optional(),
    description: z.string().optional(),
    starterQuestions: z.array(z.string()).optional(),
  }),
)

/** Dev mode checks reloaded code against this too. */
export const workflowOptionsSchema = z.object({
  workflow: factorySchema.optional(),
  workflows: z.record(z.string().min(1), entrySchema).optional(),
})

const originSchema = z
  .string()
  .refine((origin) => origin === '*' || /^[a-z][\w+.-]*:\/\/[^/\s]+\/?$/i.test(origin), {
    error: 'Give an origin, such as https://app.example.com, or *',
  })
  .transform((origin) => origin.toLowerCase().replace(/\/$/, ''))

const portError = { error: 'Give a whole number from 0 to 65535, here or in PORT' }

/** Options that are not named here go to Next. */
const optionsSchema = z
  .looseObject({
    ...workflowOptionsSchema.shape,
    uiConfig: z
      .object({
        title: z.string().default('Flowhost'),
        starterQuestions: z.array(z.string()).default([]),
        enableFileUpload: z.boolean().default(false),
        componentsDir: z.string().optional(),
        layoutDir: z.string().default('layout'),
        devMode: z.boolean().optional(),
        dev_mode: z.boolean().optional(),
        workflowFile: z.string().optional(),
      })
      .prefault({}),
    suggestNextQuestions: z.boolean().default(true),
    llamaCloud: z
      .object({ outputDir: z.string().optional(), indexSelector: z.boolean().optional() })
      .optional(),
    auth: functionSchema<Auth>('Give a function from a request to { id } or null').optional(),
    cors: z.preprocess((cors) => [cors ?? []].flat(), z.array(originSchema)),
    allowedHosts: z.array(z.string().trim().toLowerCase()),
    limits: limitsSchema.prefault({}),
    retentionDays: z
      .number({ error: 'Give a number of days, here or in FLOWHOST_RETENTION_DAYS' })
      .positive()
      .optional(),
    port: z.int(portError).min(0, portError).max(65535, portError),
    hostname: z.string().min(1),
    dev: z.boolean().default(false),
  })
  .refine(({ workflow, workflows = {} }) => workflow || Object.keys(workflows).length > 0, {
    error: 'Give a "workflow" factory, or several as "workflows"',
  })

export type ServerSettings = z.output<typeof optionsSchema>

/** Fills in defaults from the environment, and refuses a bad option in one line. */
export function parseOptions(options: ChatServerOptions = {}): ServerSettings {
  const { PORT, HOST, FLOWHOST_ALLOWED_HOSTS, FLOWHOST_RETENTION_DAYS } = process.env
  const parsed = optionsSchema.safeParse({
    ...options,
    port: options.port ?? Number(PORT || 3000),
    hostname: options.hostname ?? (HOST || '127.0.0.1'),
    allowedHosts: options.allowedHosts ?? FLOWHOST_ALLOWED_HOSTS?.split(',').filter(Boolean) ?? [],
    retentionDays:
      options.retentionDays ??
      (FLOWHOST_RETENTION_DAYS ? Number(FLOWHOST_RETENTION_DAYS) : undefined),
  })
  if (parsed.success) return parsed.data
  throw new FlowhostError('invalid_option', `Bad option. ${describeIssues(parsed.error)}`)
}

/** The options that are meant for Next's custom server. */
export function nextOptionsOf(settings: ServerSettings): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(settings).filter(([name]) => !(name in optionsSchema.shape)),
  )
}
