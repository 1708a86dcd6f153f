import type { PageConfig } from '../../../lib/protocol/page-config.ts'
import { useConversation } from '../chat-context.tsx'

/** The workflow that will answer the next message. */
export function useWorkflow(): PageConfig['workflows'][number] | undefined {
  const { config, workflow } = useConversation()
  return config.workflows.find(({ name }) => name === workflow) ?? config.workflows[0]
}
