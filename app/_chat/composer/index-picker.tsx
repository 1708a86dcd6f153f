import { CircleAlert, Database } from 'lucide-react'
import { useEffect, useState } from 'react'
import type { LlamaCloudSelector } from '../../../lib/rag/llama-cloud/selector.ts'
import { requestJson } from '../api.ts'
import { recall, remember } from '../browser-storage.ts'
import { useConversation } from '../chat-context.tsx'
import { t } from '../text/text.ts'
import { useRequest } from '../widgets/use-request.ts'
import { Picker } from './picker.tsx'

let cached: LlamaCloudSelector | undefined

async function loadSelector(): Promise<LlamaCloudSelector> {
  return (cached ??= await requestJson<LlamaCloudSelector>('/api/chat/config/llamacloud'))
}

/** Chooses the LlamaCloud index, which goes with each request as `llamaCloudPipeline`. */
export default function IndexPicker() {
  const { conversation } = useConversation()
  const { value: selector = cached, problem, reload } = useRequest(loadSelector)
  const [chosenId, setChosenId] = useState(() => recall('localStorage', 'index'))

  const indexes = (selector?.projects ?? []).flatMap(({ name: project, pipelines }) =>
    pipelines.map(({ id, name: pipeline }) => ({ id, project, pipeline })),
  )
  const current = indexes.find(({ id }) => id === chosenId) ?? selector?.pipeline
  const { project, pipeline } = current ?? {}
  useEffect(() => {
    if (pipeline) conversation.addToRequests({ llamaCloudPipeline: { project, pipeline } })
  }, [conversation, project, pipeline])

  if (!selector && !problem) return null
  if (indexes.length === 0) {
    const description = problem ?? t('This LlamaCloud account has no indexes.')
    const entries = [{ label: t('Load again'), description, isChosen: false, onSelect: reload }]
    return (
      <Picker label={t('Index')} value={t('Not available')} icon={CircleAlert} entries={entries} />
    )
  }
  const entries = indexes.map((index) => ({
    label: index.pipeline,
    description: index.project,
    isChosen: index.project === project && index.pipeline === pipeline,
    onSelect() {
      setChosenId(index.id)
      remember('localStorage', 'index', index.id)
    },
  }))
  return (
    <Picker
      label={t('Index')}
      value={pipeline || t('Choose one')}
      icon={Database}
      entries={entries}
    />
  )
}
