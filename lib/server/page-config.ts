import type { WorkflowCatalog } from '../chat/authoring/workflow-factory.ts'
import { Settings } from '../llm/settings.ts'
import type { PageConfig } from '../protocol/api.ts'
import type { ServerSettings } from './settings.ts'

export function pageConfig(
  { uiConfig, limits, llamaCloud }: ServerSettings,
  catalog: WorkflowCatalog,
  state: Pick<PageConfig, 'devMode' | 'indexing'>,
): PageConfig {
  return {
    title: uiConfig.title,
    workflows: [...catalog].map(([name, { title, description, starterQuestions }]) => ({
      name,
      title: title ?? name,
      description,
      starterQuestions: starterQuestions ?? uiConfig.starterQuestions,
    })),
    model: Settings.llm?.metadata.model ?? null,
    uploads: { enabled: uiConfig.enableFileUpload, maxBytes: limits.uploadBytes },
    indexSelector: llamaCloud?.indexSelector ?? false,
    ...state,
  }
}
