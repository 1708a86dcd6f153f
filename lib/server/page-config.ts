import type { WorkflowCatalog } from '../chat/authoring/workflow-factory.ts'
import { settlesWithin } from '../core/settles-within.ts'
import { isModel } from '../llm/model.ts'
import { Settings } from '../llm/settings.ts'
import type { PageConfig } from '../protocol/page-config.ts'
import { imageAddress } from './page-images.ts'
import type { ServerSettings } from './settings.ts'

/** How long a page may wait for the model's real name. */
const modelWaitMs = 1000

export async function pageConfig(
  { root, uiConfig, limits, llamaCloud }: ServerSettings,
  catalog: WorkflowCatalog,
  state: Pick<PageConfig, 'devMode' | 'indexing'>,
): Promise<PageConfig> {
  const { llm } = Settings
  if (llm && isModel(llm)) await settlesWithin(modelWaitMs, llm.learn())
  return {
    title: uiConfig.title,
    logo: imageAddress({ root, uiConfig }, 'logo'),
    workflows: [...catalog].map(([name, { title, description, starterQuestions }]) => ({
      name,
      title: title ?? name,
      description,
      starterQuestions: starterQuestions ?? uiConfig.starterQuestions,
    })),
    model: llm?.metadata.model ?? null,
    uploads: { enabled: uiConfig.enableFileUpload, maxBytes: limits.uploadBytes },
    indexSelector: llamaCloud?.indexSelector ?? false,
    ...state,
  }
}
