import { useState } from 'react'
import { messageOf } from '@/lib/core/error.ts'
import { api } from '../../api.ts'
import { useChatContext } from '../../chat-context.tsx'
import { nextVersion } from '../artifact.ts'
import { useCanvas } from '../canvas-context.ts'
import { type Draft, draftKey, getDraft, setDraft, useDraft } from '../drafts.ts'
import { type Version, versionId } from '../versions.ts'

export interface Editing {
  draft?: Draft
  /** The version over which the draft is shown. */
  base?: Version
  saving: boolean
  failure?: string
  change(text: string): void
  discard(): void
  /** Stores the draft as the next version. Resolves to whether that worked. */
  save(): Promise<boolean>
  /** Stores the shown version again, as the next one. */
  restore(): Promise<boolean>
}

/** The draft of the shown artifact, whose versions are `history`. */
export function useEditing(version: Version, history: Version[]): Editing {
  const { chatId, addArtifactEdit } = useChatContext()
  const { select } = useCanvas()
  const key = draftKey(chatId, version.key)
  const draft = useDraft(key)
  const base = draft && (history.find(({ id }) => id === draft.baseId) ?? history.at(-1))
  const [saving, setSaving] = useState(false)
  const [failure, setFailure] = useState<string>()

  async function store(text?: string): Promise<string | undefined> {
    if (saving) return undefined
    setSaving(true)
    setFailure(undefined)
    try {
      const edit = await api.saveArtifact(chatId, nextVersion(version, text))
      const id = versionId(edit.messageId, edit.part.id)
      addArtifactEdit(edit)
      select({ id, key: version.key })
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
    saving,
    failure,
    change: (text) => setDraft(key, { baseId: version.id, baseText: version.text, ...draft, text }),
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
    restore: async () => (await store()) !== undefined,
  }
}
