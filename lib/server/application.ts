import { openChatService } from '../chat/chat-service.ts'
import { DevWorkflows } from '../compiler/dev-workflows.ts'
import { globalSlot } from '../core/global-slot.ts'
import { logger } from '../core/log.ts'
import { type Api, createApi } from '../http/api.ts'
import { chatRoutes } from '../http/chat.ts'
import { chatsRoutes } from '../http/chats.ts'
import { componentRoutes } from '../http/components.ts'
import { devWorkflowRoutes } from '../http/dev-workflow.ts'
import { fileRoutes } from '../http/files.ts'
import { ApiKey, sessionRoutes } from '../http/identify.ts'
import { mcpRoutes } from '../http/mcp/routes.ts'
import { completionRoutes } from '../http/openai/completions.ts'
import { modelRoutes } from '../http/openai/models.ts'
import { isLoopback, type OriginPolicy } from '../http/origins.ts'
import { previewRoutes } from '../http/preview.ts'
import type { Routes } from '../http/resource.ts'
import { statusRoutes } from '../http/status.ts'
import { uploadRoutes } from '../http/upload.ts'
import { setFileLimits } from '../documents/file-limits.ts'
import { startIndexing } from '../rag/indexing/app-index.ts'
import { syncDisplay } from '../rag/indexing/sync-display.ts'
import { configureLlamaCloud, llamaCloudSelector } from '../rag/llama-cloud/selector.ts'
import { hostedWorkflows } from './catalog.ts'
import { type ServerSettings, workflowOptionsSchema } from './options.ts'
import { pageConfig } from './page-config.ts'

/** A whole server but for its socket and its page. */
export interface Application {
  fetch: Api
  routes: Routes
  /** Lets runs finish for a bounded time, hands the rest over, and closes the store. */
  close(): Promise<void>
}

export function originPolicy({ hostname, allowedHosts, cors }: ServerSettings): OriginPolicy {
  return { loopbackOnly: isLoopback(hostname), allowedHosts, cors }
}

export async function createApplication(settings: ServerSettings): Promise<Application> {
  const { uiConfig, limits, llamaCloud, retentionDays, suggestNextQuestions, auth } = settings
  const devMode = isDevMode(settings)
  const dev = devMode
    ? new DevWorkflows(uiConfig.workflowFile, { schema: workflowOptionsSchema })
    : undefined
  const workflows = hostedWorkflows(settings, dev)
  const apiKey = process.env.FLOWHOST_API_KEY ? new ApiKey(process.env.FLOWHOST_API_KEY) : undefined
  if (devMode) process.setSourceMapsEnabled(true)
  setFileLimits({ fileBytes: limits.fileBytes, unpackedBytes: limits.unpackedBytes })
  if (llamaCloud) configureLlamaCloud(llamaCloud)

  // Indexing starts first, so that a recovered run which searches finds it under way.
  const display = settings.quiet ? undefined : syncDisplay()
  const indexing = startIndexing(
    display ?? { onError: (err) => logger().error({ err }, 'Indexing failed') },
  )
  void indexing.firstSync.then((report) => report && display?.finish(report))
  const service = await openChatService({ workflows, limits, devMode, retentionDays }).catch(
    async (error: unknown) => {
      await indexing.close()
      throw error
    },
  )

  const routes: Routes = {
    ...chatRoutes({ answers: service.answers, limits, suggestNextQuestions }),
    ...chatsRoutes(service.chats, limits),
    ...modelRoutes(workflows),
    ...completionRoutes({ service, limits, devMode }),
    ...mcpRoutes({ service, limits, devMode }),
    ...fileRoutes(service.uploads),
    ...uploadRoutes(uiConfig.enableFileUpload ? service.uploads : undefined, limits),
    ...componentRoutes({ ...uiConfig, devMode }),
    ...previewRoutes(),
    ...sessionRoutes(apiKey),
    ...statusRoutes({
      checkHealth: service.checkHealth,
      pageConfig: async () =>
        pageConfig(settings, await workflows.catalog(), { devMode, indexing: indexing.progress() }),
      llamaCloud: llamaCloud && llamaCloudSelector,
    }),
    ...(dev && devWorkflowRoutes(dev)),
  }
  return {
    fetch: createApi({ routes, origins: originPolicy(settings), apiKey, auth, devMode }),
    routes,
    async close() {
      await service.close()
      await Promise.all([indexing.close(), dev?.close()])
    },
  }
}

function isDevMode({ uiConfig }: ServerSettings): boolean {
  // Next sets NODE_ENV when it starts, so only what the process began with counts.
  const { production } = globalSlot('launch', () => ({
    production: process.env.NODE_ENV === 'production',
  }))
  const wanted = uiConfig.devMode ?? uiConfig.dev_mode ?? false
  if (wanted && production) logger().warn('Dev mode stays off, because NODE_ENV is "production"')
  return wanted && !production
}
