import { z } from 'zod'
import type { AccessRule } from '../chat/access.ts'
import type { ChatBody, WorkflowFactory } from '../chat/authoring/workflow-factory.ts'
import type { Identity } from '../chat/caller.ts'
import { limitsSchema } from '../chat/limits.ts'
import type { ApprovalHook } from '../chat/waiting/announcer.ts'
import { schedulesSchema } from '../chat/waiting/schedule.ts'
import { FlowhostError } from '../core/error.ts'
import { isRecord } from '../core/json.ts'
import { logger } from '../core/log.ts'
import { warnOfUnknownOptions } from '../core/unknown-options.ts'
import { describeIssues } from '../core/zod-issues.ts'
import type { FileLimits } from '../documents/file-limits.ts'
import { oidc } from '../http/auth/oidc.ts'
import { customRoutesSchema } from '../http/custom-routes.ts'
import type { Auth } from '../http/identify.ts'
import type { EmbeddingSource, ModelSource } from '../llm/types.ts'
import type { VectorStore } from '../rag/stores/vector-store.ts'
import type { ChatServerOptions } from './options.ts'
import { uiConfigSchema } from './ui-config.ts'

function functionSchema<T>(error: string): z.ZodType<T> {
  return z.custom<T>((value) => typeof value === 'function', { error })
}

function objectWith<T>(methods: string[], error: string): z.ZodType<T> {
  const has = (value: unknown): boolean => methods.some((name) => name in Object(value))
  return z.custom<T>(has, { error })
}

const factorySchema = functionSchema<WorkflowFactory>(
  'Give a function that returns a workflow, such as () => agent({ tools })',
)

const entryFields = z.object({
  factory: factorySchema,
  title: z.string().optional(),
  description: z.string().optional(),
  starterQuestions: z.array(z.string()).optional(),
})

const entrySchema = z.preprocess(
  (entry) => (typeof entry === 'function' ? { factory: entry } : entry),
  entryFields,
)

/** Dev mode checks reloaded code against this too. */
export const workflowOptionsSchema = z.object({
  workflow: factorySchema.optional(),
  workflows: z.record(z.string().min(1), entrySchema).optional(),
})

const originSchema = z
  .string()
  .refine((origin) => origin === '*' || /^[a-z][\w+.-]*:\/\/[^/\s;,']+\/?$/i.test(origin), {
    error: 'Give an origin, such as https://app.example.com, or *',
  })
  .transform((origin) => origin.toLowerCase().replace(/\/$/, ''))

const originsSchema = z.preprocess((origins) => [origins ?? []].flat(), z.array(originSchema))

/** Its characters are plain ones, because it is written into the page's markup and scripts. */
const basePathSchema = z
  .string()
  .regex(/^(\/(?!\.+(\/|$))[\w.~-]+)*\/?$/, { error: 'Give a path such as /support' })
  .transform((path) => path.replace(/\/$/, ''))

const llamaCloudSchema = z.object({
  outputDir: z.string().optional(),
  indexSelector: z.boolean().optional(),
})

const ruleSchema = z.custom<AccessRule>(
  (rule) =>
    typeof rule === 'function' ||
    (Array.isArray(rule) && rule.every((group) => typeof group === 'string')),
  { error: 'Give a list of groups, or a function from a user to a boolean' },
)

/** Unlike other options, a mistyped one here is an error: it would leave something open. */
const accessSchema = z.strictObject({
  documents: z.record(z.string(), ruleSchema).optional(),
  workflows: z.record(z.string(), ruleSchema).optional(),
  admins: ruleSchema.optional(),
})

const portError = { error: 'Give a whole number from 0 to 65535, here or in PORT' }

const optionsSchema = z
  .object({
    ...workflowOptionsSchema.shape,
    uiConfig: uiConfigSchema.prefault({}),
    root: z.string().min(1).optional(),
    llm: objectWith<ModelSource>(['chat', 'doStream'], 'Give a model, such as openai()').nullish(),
    embedModel: objectWith<EmbeddingSource>(
      ['getTextEmbeddingsBatch', 'doEmbed'],
      'Give an embedding model, such as new OpenAIEmbedding()',
    ).nullish(),
    vectorStore: objectWith<VectorStore>(
      ['search'],
      'Give a Flowhost store, such as new QdrantVectorStore()',
    ).optional(),
    databaseUrl: z.string().optional(),
    routes: customRoutesSchema.default({}),
    basePath: basePathSchema.default(''),
    frameAncestors: originsSchema,
    suggestNextQuestions: z.boolean().default(true),
    llamaCloud: llamaCloudSchema.optional(),
    auth: functionSchema<Auth>('Give a function from a request to { id } or null').optional(),
    access: accessSchema,
    schedules: schedulesSchema.default([]),
    onApproval: functionSchema<ApprovalHook>('Give a function that takes an approval').optional(),
    cors: originsSchema,
    allowedHosts: z.array(z.string().trim().toLowerCase()),
    limits: limitsSchema.prefault({}),
    retentionDays: z
      .number({ error: 'Give a number of days, here or in FLOWHOST_RETENTION_DAYS' })
      .positive()
      .optional(),
    port: z.int(portError).min(0, portError).max(65535, portError),
    hostname: z.string().min(1),
    dev: z.boolean().default(false),
    quiet: z.boolean().optional(),
    turbopack: z.boolean().optional(),
    webpack: z.boolean().optional(),
  })
  .refine(({ workflow, workflows = {} }) => workflow || Object.keys(workflows).length > 0, {
    error: 'Give a "workflow" factory, or several as "workflows"',
  })
  .superRefine(({ workflow, workflows = {}, access }, context) => {
    const names = [...(workflow ? ['default'] : []), ...Object.keys(workflows)]
    for (const name of Object.keys(access.workflows ?? {}).filter(
      (name) => !names.includes(name),
    )) {
      const message = `There is no such workflow. They are: ${names.join(', ')}`
      context.addIssue({ code: 'custom', path: ['access', 'workflows', name], message })
    }
  })

/** The options of an application, checked and with their defaults. */
export type ServerSettings = z.output<typeof optionsSchema> & {
  /** Only those that were given, so that the rest stay as `setFileLimits` has them. */
  fileLimits: Partial<FileLimits>
  adaptBody?: (body: ChatBody) => ChatBody
}

/** Fills in defaults from the environment, and refuses a bad option in one line. */
export function parseOptions<Person extends Identity>(
  options: ChatServerOptions<Person> = {},
): ServerSettings {
  const { PORT, HOST, FLOWHOST_ALLOWED_HOSTS, FLOWHOST_RETENTION_DAYS } = process.env
  const { OIDC_ISSUER, FLOWHOST_ADMIN_GROUPS } = process.env
  const admins = FLOWHOST_ADMIN_GROUPS?.split(',').map((group) => group.trim())
  const parsed = optionsSchema.safeParse({
    ...options,
    auth: options.auth ?? (OIDC_ISSUER ? oidc() : undefined),
    access: { admins, ...options.access },
    port: options.port ?? Number(PORT || 3000),
    hostname: options.hostname ?? (HOST || '127.0.0.1'),
    allowedHosts: options.allowedHosts ?? FLOWHOST_ALLOWED_HOSTS?.split(',').filter(Boolean) ?? [],
    retentionDays:
      options.retentionDays ??
      (FLOWHOST_RETENTION_DAYS ? Number(FLOWHOST_RETENTION_DAYS) : undefined),
  })
  if (!parsed.success) {
    throw new FlowhostError('invalid_option', `Bad option. ${describeIssues(parsed.error)}`)
  }
  warnOfIdleOptions(options)
  const { fileBytes, unpackedBytes } = options.limits ?? {}
  const fileLimits = { ...(fileBytes && { fileBytes }), ...(unpackedBytes && { unpackedBytes }) }
  return { ...parsed.data, fileLimits }
}

const namesIn = ({ shape }: { shape: object }): string[] => Object.keys(shape)

/** What people write for an option that has another name here, or another place. */
const hints = {
  model: 'llm',
  dir: 'root',
  host: 'hostname',
  ...Object.fromEntries(namesIn(uiConfigSchema).map((name) => [name, `uiConfig.${name}`])),
}

function warnOfIdleOptions<Person extends Identity>({
  conf = {},
  httpServer,
  ...options
}: ChatServerOptions<Person>): void {
  warnOfUnknownOptions('the server', options, namesIn(optionsSchema), hints)
  warnOfUnknownOptions('uiConfig', options.uiConfig ?? {}, namesIn(uiConfigSchema), {
    appTitle: 'title',
  })
  warnOfUnknownOptions('llamaCloud', options.llamaCloud ?? {}, namesIn(llamaCloudSchema))
  for (const [name, entry] of Object.entries(options.workflows ?? {})) {
    if (isRecord(entry)) warnOfUnknownOptions(`workflows.${name}`, entry, namesIn(entryFields))
  }
  for (const name of Object.keys(conf ?? {})) {
    const advice = /^(basePath|assetPrefix)$/.test(name)
      ? 'Did you mean "basePath"?'
      : 'The page is prebuilt: eject it to configure Next.'
    logger().warn(`The option "conf.${name}" has no effect. ${advice}`)
  }
  if (options.workflow && options.workflows?.default) {
    logger().warn('The option "workflow" has no effect, since "workflows" has one named "default".')
  }
  if (httpServer) {
    logger().warn(
      'The option "httpServer" has no effect. Did you mean "port"? To serve from a server of your own, use createChatApp().',
    )
  }
}
