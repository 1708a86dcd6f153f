import { existsSync } from 'node:fs'
import { Access } from '../chat/access.ts'
import { openChatService } from '../chat/chat-service.ts'
import { MemoryBudget } from '../chat/memory-budget.ts'
import { DevWorkflows } from '../compiler/dev-workflows.ts'
import { logger } from '../core/log.ts'
import { projectPath } from '../core/project-folders.ts'
import { type AppScope, inScope } from '../core/scope.ts'
import { adminRoutes } from '../http/admin.ts'
import { type Api, createApi } from '../http/api.ts'
import { artifactRoutes } from '../http/artifacts.ts'
import { ApiKey, sessionRoutes } from '../http/auth/api-key.ts'
import { openSignIn } from '../http/auth/provider.ts'
import { chatsRoutes } from '../http/chats.ts'
import { chatRoutes } from '../http/chat.ts'
import { componentRoutes } from '../http/components.ts'
import { withCustomRoutes } from '../http/custom-routes.ts'
import { devWorkflowRoutes } from '../http/dev-workflow.ts'
import { documentRoutes } from '../http/documents.ts'
import { fileRoutes } from '../http/files.ts'
import { mcpRoutes } from '../http/mcp/routes.ts'
import { metricsRoutes } from '../http/metrics.ts'
import { completionRoutes } from '../http/openai/completions.ts'
import { modelRoutes } from '../http/openai/models.ts'
import { responseRoutes } from '../http/openai/responses.ts'
import { isLoopback, type OriginPolicy } from '../http/origins.ts'
import { peopleRoutes } from '../http/people.ts'
import { previewRoutes } from '../http/preview.ts'
import type { Routes } from '../http/resource.ts'
import { rewindRoutes, runRoutes } from '../http/runs.ts'
import { statusRoutes } from '../http/status.ts'
import { uploadRoutes } from '../http/upload.ts'
import { type Indexing, startIndexing } from '../rag/indexing/app-index.ts'
import { syncDisplay } from '../rag/indexing/sync/sync-display.ts'
import { llamaCloudSelector } from '../rag/llama-cloud/selector.ts'
import { closeMcpConnections } from '../tools/mcp/connection-pool.ts'
import { createAppScope } from './app-scope.ts'
import { hostedWorkflows } from './catalog.ts'
import { cleanUp } from './clean-up.ts'
import { pageConfig } from './page-config.ts'
import { type ServerSettings, workflowOptionsSchema } from './settings.ts'
import { wantsDevMode } from './ui-config.ts'
import { warnOfIdleStrings } from './ui-strings.ts'

/** A whole server but for its socket and its page. */
export interface Application extends Api {
  routes: Routes
  /** Lets runs finish for a bounded time, hands the rest over, and closes the store. */
  close(): Promise<void>
}

export interface ApplicationOptions {
  /** Keeps chats and the index in memory, asks for no API key, and masks no error of a run. */
  forTest?: boolean
  /** The scope to run in, which whoever gives it closes. Default: one of its own. */
  app?: AppScope
}

/** Next sets NODE_ENV when it starts, so only what the process had before that counts. */
let isProduction: boolean | undefined

export function originPolicy({ hostname, allowedHosts, cors }: ServerSettings): OriginPolicy {
  return { loopbackOnly: isLoopback(hostname), allowedHosts, cors }
}

/** Every request, run and timer of the application is in its scope, which holds what is its own. */
export async function createApplication(
  settings: ServerSettings,
  options: ApplicationOptions = {},
): Promise<Application> {
  const app = options.app ?? createAppScope(settings, { inMemory: options.forTest })
  const cleanups = [() => closeMcpConnections(app)]
  if (!options.app) cleanups.unshift(async () => app.index?.close())
  let closing: Promise<void> | undefined
  const close = (): Promise<void> => (closing ??= inScope({ app }, () => cleanUp(cleanups)))
  try {
    const { api, routes } = await inScope({ app }, () => assemble(settings, options, cleanups))
    const fetch: Api['fetch'] = (...call) => inScope({ app }, () => api.fetch(...call))
    return { fetch, serves: api.serves, routes, close }
  } catch (error) {
    await close()
    throw error
  }
}

async function assemble(
  settings: ServerSettings,
  { forTest = false }: ApplicationOptions,
  cleanups: (() => Promise<void>)[],
): Promise<{ api: Api; routes: Routes }> {
  const { uiConfig, limits, llamaCloud, basePath, auth } = settings
  const { DATABASE_URL, FLOWHOST_API_KEY } = forTest ? ({} as NodeJS.ProcessEnv) : process.env
  const devMode = isDevMode(settings)
  const dev = devMode
    ? new DevWorkflows(uiConfig.workflowFile, { schema: workflowOptionsSchema })
    : undefined
  if (dev) cleanups.push(() => dev.close())
  const access = new Access(settings.access)
  warnOfIdleRules(settings)
  warnOfIdleStrings(uiConfig)
  const workflows = hostedWorkflows(settings, dev, access)
  const apiKey = FLOWHOST_API_KEY ? new ApiKey(FLOWHOST_API_KEY) : undefined
  const budget = new MemoryBudget(limits.bytesInFlight)

  // Indexing starts first, so that a recovered run which searches finds it under way.
  const indexing = forTest ? undefined : keepIndexed(settings)
  const service = await openChatService({
    ...settings,
    workflows,
    access,
    budget,
    devMode: devMode || forTest,
    rewindable: devMode,
    hasApprovers: auth !== undefined || devMode || forTest,
    ...(forTest && { schedules: [] }),
    showReasoning: uiConfig.showReasoning,
    uploadsEnabled: uiConfig.enableFileUpload,
    database: { url: settings.databaseUrl ?? DATABASE_URL, inMemory: forTest },
  })
  cleanups.push(service.close)
  const origins = originPolicy(settings)
  const signIn =
    auth && openSignIn(auth, { sessions: service.sessions, loopbackOnly: origins.loopbackOnly })

  const builtIn: Routes = {
    ...signIn?.routes,
    ...peopleRoutes(service, signIn?.routes !== undefined),
    ...documentRoutes(),
    ...adminRoutes(service),
    ...metricsRoutes(service.oversight, budget),
    ...chatRoutes(service, settings.suggestNextQuestions),
    ...chatsRoutes(service.chats),
    ...runRoutes(service),
    ...artifactRoutes(service.artifactEdits),
    ...modelRoutes(workflows),
    ...completionRoutes({ service, devMode }),
    ...responseRoutes({ service, devMode }),
    ...mcpRoutes({ service, devMode }),
    ...fileRoutes(service.uploads),
    ...uploadRoutes(service.uploads),
    ...componentRoutes({ ...uiConfig, devMode }),
    ...previewRoutes(settings.frameAncestors),
    ...sessionRoutes(apiKey),
    ...statusRoutes({
      checkHealth: service.checkHealth,
      pageConfig: async (user) =>
        pageConfig(settings, await workflows.catalog(user), {
          devMode,
          indexing: indexing?.progress() ?? null,
        }),
      llamaCloud: llamaCloud && llamaCloudSelector,
    }),
    ...(dev && { ...devWorkflowRoutes(dev), ...rewindRoutes(service) }),
  }
  const routes = withCustomRoutes(builtIn, settings.routes)
  const api = createApi({
    routes,
    basePath,
    origins,
    limits,
    budget,
    apiKey,
    signIn,
    access,
    devMode,
  })
  return { api, routes }
}

/** A rule that matches nothing is most likely mistyped, and leaves open what it was meant to close. */
function warnOfIdleRules({
  access: { documents = {}, workflows = {} },
  auth,
}: ServerSettings): void {
  for (const prefix of Object.keys(documents)) {
    if (existsSync(projectPath('data', prefix.replace(/^\/+/, '')))) continue
    logger().warn(
      `access.documents has a rule for "${prefix}", but data/ has no such folder or file. A rule names a path below data/.`,
    )
  }
  if (!auth && Object.keys({ ...documents, ...workflows }).length > 0) {
    logger().warn('There is no "auth", so what "access" has a rule for is closed to everyone.')
  }
}

/** It stops when the application's index is closed. */
function keepIndexed({ quiet }: ServerSettings): Indexing {
  const display = quiet ? undefined : syncDisplay()
  const indexing = startIndexing(
    display ?? { onError: (err) => logger().error({ err }, 'Indexing failed') },
  )
  void indexing.firstSync.then((report) => report && display?.finish(report))
  return indexing
}

function isDevMode({ uiConfig }: ServerSettings): boolean {
  isProduction ??= process.env.NODE_ENV === 'production'
  const wanted = wantsDevMode(uiConfig)
  if (wanted && isProduction) logger().warn('Dev mode stays off, because NODE_ENV is "production"')
  return wanted && !isProduction
}
