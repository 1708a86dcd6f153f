'use client'

import { FileCode } from 'lucide-react'
import { useState } from 'react'
import { t } from '../text/text.ts'
import { Deferred } from '../widgets/deferred.tsx'
import { IconButton } from '../widgets/icon-button.tsx'
import { lazyPart } from '../widgets/lazy-part.tsx'

const WorkflowEditor = lazyPart(async () => ({
  default: (await import('./workflow-editor.tsx')).WorkflowEditor,
}))

/** Opens the workflow file of dev mode. */
export function WorkflowEditorButton() {
  const [isOpen, setOpen] = useState(false)
  return (
    <>
      <IconButton
        label={t('Edit workflow')}
        icon={FileCode}
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
      />
      {isOpen && (
        <Deferred fallback={null} onFailure={() => setOpen(false)}>
          <WorkflowEditor onClose={() => setOpen(false)} />
        </Deferred>
      )}
    </>
  )
}
