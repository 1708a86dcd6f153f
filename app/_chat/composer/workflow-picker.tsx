import { Workflow } from 'lucide-react'
import { useEffect } from 'react'
import { useConversation } from '../chat-context.tsx'
import { t } from '../text/text.ts'
import { Picker } from './picker.tsx'
import { useWorkflow } from './use-workflow.ts'

export function WorkflowPicker() {
  const { conversation, config, workflow } = useConversation()
  const current = useWorkflow()

  // An old chat may name a workflow that the server no longer has.
  useEffect(() => {
    if (workflow && workflow !== current?.name) conversation.set({ workflow: current?.name })
  }, [conversation, workflow, current])

  if (!current || config.workflows.length < 2) return null
  const entries = config.workflows.map(({ name, title, description }) => ({
    label: title,
    description,
    isChosen: name === current.name,
    onSelect: () => conversation.set({ workflow: name }),
  }))
  return <Picker label={t('Workflow')} value={current.title} icon={Workflow} entries={entries} />
}
