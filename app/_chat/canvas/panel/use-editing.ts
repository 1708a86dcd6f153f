import { useEffect, useState } from 'react'
import { messageOf } from '@/lib/core/error.ts'
import type { ArtifactEdit, ArtifactEditRequest } from '@/lib/protocol/artifact-edit.ts'
import { chatPath, requestJson } from '../../api.ts'
import { useChatContext, useConversation } from '../../chat-context.tsx'
import { withLineBreaksOf } from '../../editor/line-breaks.ts'
import { nextVersion } from '../artifact.ts'
import { useCanvas } from '../canvas-context.ts'
import { adoptDraft, type Draft, draftKey, getDraft, setDraft, useDraft } from '../drafts.ts'
import { isFinished, type Version, versionId } from '../versions.ts'

export interface Editing {
  draft?: Draft
  /** The version over which the draft is shown. */
  base?: Version
  /** The version that the next change builds on. */
  newest?: Version
  /** The edit builds on a version that the server will have only when its answer has ended. */
  mustWait: boolean
  saving: boolean
  failure?: string
  change(text: string): void
  discard(): void
  /** Stores the draft as the next version. Resolves to whether that worked. */
  save(): Promise<boolean>
  /** Stores the shown version again as the next one, with `text` if that is given. */
  restore(text?: string): Promise<boolean>
}

/** The draft of the shown artifact, whose versions are `history`. */
export function useEditing(version: Version, history: Version[]): Editing {
  const { chatId, messages, addArtifactEdit } = useChatContext()
  const { conversation, isBusy } = useConversation()
  const { select } = useCanvas()
  const key = draftKey(chatId, version.key)
  const draft = useDraft(key)
  useEffect(() => adoptDraft(key), [key])
  const newest = history.findLast(isFinished)
  const base = draft && (history.find(({ id }) => id === draft.baseId) ?? newest ?? history.at(-1))
  const [saving, setSaving] = useState(false)
  const [failure, setFailure] = useState<string>()

  const known = draft ? (draft.newestText ?? draft.baseText) : newest?.text
  const origin = history.find(({ text }) => text === known)
  const mustWait = isBusy && origin?.byUser === false && origin.messageId === messages.at(-1)?.id

  async function store(text?: string): Promise<string | undefined> {
    if (saving || mustWait) return undefined
    setSaving(true)
    setFailure(undefined)
    try {
      const json: ArtifactEditRequest = { artifact: nextVersion(version, text), base: known }
      const path = `${chatPath(chatId)}/artifacts`
      const edit = await requestJson<ArtifactEdit>(path, { method: 'POST', json })
      addArtifactEdit(edit)
      if (edit.alsoIn) addArtifactEdit({ ...edit, messageId: edit.alsoIn })
      const id = versionId(edit.messageId, edit.part.id)
      select({ id, key: version.key })
      // Another tab may have added versions or messages, among which the edit now stands.
      void conversation.refresh()
      return id
    } catch (error) {
      setFailure(messageOf(error))
      return undefined
    } finally {
      setSaving(false)
    }
  }

  return {
    draft,
    base,
    newest,
    mustWait,
    saving,
    failure,
    change(typed) {
      const text = withLineBreaksOf(version.text, typed)
      const newestText = newest?.text === version.text ? undefined : newest?.text
      setDraft(key, {
        ...(draft ?? { baseId: version.id, baseText: version.text, newestText }),
        text,
      })
    },
    discard() {
      setFailure(undefined)
      setDraft(key, undefined)
    },
    async save() {
      const baseId = draft && (await store(draft.text))
      if (!draft || !baseId) return false
      // What was typed while the request was under way remains a draft.
      const text = getDraft(key)?.text ?? draft.text
      setDraft(key, text === draft.text ? undefined : { baseId, baseText: draft.text, text })
      return true
    },
    restore: async (text) => (await store(text)) !== undefined,
  }
}
