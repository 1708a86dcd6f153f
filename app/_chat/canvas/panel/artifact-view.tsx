import { PencilIcon } from 'lucide-react'
import { type KeyboardEvent, type ReactElement, useState } from 'react'
import { Button } from '@/components/ui/button.tsx'
import { Tabs, TabsContent, TabsList, TabsTrigger } from '@/components/ui/tabs.tsx'
import type { Passage } from '@/lib/compiler/preview/selection.ts'
import { useConversation } from '../../chat-context.tsx'
import { CodeEditor } from '../../editor/index.ts'
import { useIsReadOnly } from '../../share/read-only.ts'
import { t } from '../../text/text.ts'
import { useCanvas, useCanvasContent } from '../canvas-context.ts'
import { previewKind } from '../preview/preview-kind.ts'
import { AskBar } from '../revising/ask-bar.tsx'
import { ReviewTray } from '../revising/review-tray.tsx'
import { proposalIn } from '../revising/review.ts'
import type { Version } from '../versions.ts'
import { ArtifactHeader } from './artifact-header.tsx'
import { ChangesView } from './changes-view.tsx'
import { RenderedView } from './rendered-view.tsx'
import { useEditing } from './use-editing.ts'
import { VersionBar } from './version-bar.tsx'
import { VersionPicker } from './version-picker.tsx'

type Tab = 'preview' | 'source' | 'changes'

export function ArtifactView({ version }: { version: Version }): ReactElement {
  const { select, focus } = useCanvas()
  const history = useCanvasContent().versions.filter(({ key }) => key === version.key)
  const editing = useEditing(version, history)
  const draft = editing.base?.id === version.id ? editing.draft : undefined
  const text = draft?.text ?? version.text
  const mayChange = !useIsReadOnly() && version.kind !== 'other'
  const editable = mayChange && (!editing.draft || draft !== undefined)
  const isCurrent = mayChange && editing.newest?.id === version.id && !editing.draft
  const proposal = !useConversation().isBusy && isCurrent && proposalIn(history)

  const [selection, setSelection] = useState<{ versionId: string; passage: Passage }>()
  const onSelect = (passage: Passage): void =>
    setSelection(passage.text.trim() ? { versionId: version.id, passage } : undefined)

  const [chosenTab, setTab] = useState<Tab | undefined>(draft && 'source')
  const [editClicked, setEditClicked] = useState(false)
  const [wasDraft, setWasDraft] = useState(draft !== undefined)
  if (wasDraft !== (draft !== undefined)) {
    setWasDraft(!wasDraft)
    if (draft) setTab('source')
  }
  const tabs = tabsFor(version, text, history.length > 1 || draft !== undefined)
  const usualTab = version.kind === 'code' && version.writing ? 'source' : tabs[0]
  const tab = chosenTab && tabs.includes(chosenTab) ? chosenTab : usualTab

  function edit(): void {
    editing.change(text)
    setEditClicked(true)
  }

  /** The button that was pressed goes away, so the panel takes the focus. */
  function finish(): void {
    setTab(version.kind === 'document' ? undefined : 'source')
    setEditClicked(false)
    focus()
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 's' || !(event.metaKey || event.ctrlKey) || !draft) return
    event.preventDefault()
    if (draft.text !== draft.baseText) void editing.save()
  }

  return (
    <Tabs
      value={tab}
      onValueChange={(value) => {
        setTab(tabs.find((each) => each === value))
        setEditClicked(false)
        setSelection(undefined)
      }}
      onKeyDown={onKeyDown}
      className="min-h-0 flex-1 gap-0"
    >
      <ArtifactHeader version={version} text={text} />
      <div className="flex min-h-12 shrink-0 flex-wrap items-center gap-1 border-b px-1.5 py-1.5 @md:px-3">
        <TabsList aria-label={t('View')} className="h-8">
          {tabs.map((each) => (
            <TabsTrigger key={each} value={each} className="flex-none px-1.5 text-xs @md:px-3">
              {tabName(each, version)}
            </TabsTrigger>
          ))}
        </TabsList>
        <div className="ms-auto flex items-center gap-1">
          <VersionPicker version={version} history={history} onSelect={select} />
          {editable && !draft && !version.writing && (
            <Button variant="outline" size="sm" className="px-2 text-xs @md:px-3" onClick={edit}>
              <PencilIcon className="size-3.5" />
              <span className="@max-md:sr-only">{t('Edit')}</span>
            </Button>
          )}
        </div>
      </div>
      <TabsContent value="preview" tabIndex={-1} className="min-h-0">
        <RenderedView version={version} text={text} onSelect={onSelect} />
      </TabsContent>
      <TabsContent
        value="source"
        tabIndex={-1}
        className="min-h-0"
        onFocus={() => setTab('source')}
      >
        <CodeEditor
          value={text}
          onChange={editing.change}
          onSelect={onSelect}
          language={editorLanguage(version, text)}
          label={t('Content of {title}', { title: version.title })}
          readOnly={!editable || (version.writing && !draft)}
          autoFocus={editClicked}
          followEnd={version.writing && !draft}
        />
      </TabsContent>
      <TabsContent value="changes" tabIndex={-1} className="min-h-0">
        <ChangesView key={version.id} version={version} history={history} draft={draft?.text} />
      </TabsContent>
      {proposal && (
        <ReviewTray key={proposal.before.id + proposal.after.id} {...proposal} editing={editing} />
      )}
      {isCurrent && (
        <AskBar
          version={version}
          selected={selection?.versionId === version.id ? selection.passage : undefined}
          onDone={() => setSelection(undefined)}
        />
      )}
      <VersionBar version={version} history={history} editing={editing} onDone={finish} />
    </Tabs>
  )
}

function tabName(tab: Tab, { kind }: Version): string {
  if (tab === 'source') return { document: t('Source'), code: t('Code'), other: t('Data') }[kind]
  return tab === 'preview' ? t('Preview') : t('Changes')
}

function tabsFor(version: Version, text: string, comparable: boolean): [Tab, ...Tab[]] {
  const changes: Tab[] = comparable ? ['changes'] : []
  const rendered = version.kind === 'document' || previewKind({ ...version, text }) !== undefined
  return rendered ? ['preview', 'source', ...changes] : ['source', ...changes]
}

/** Models often label a React component as plain TypeScript. */
function editorLanguage(version: Version, text: string): string {
  return previewKind({ ...version, text }) === 'react' ? 'tsx' : version.language
}
