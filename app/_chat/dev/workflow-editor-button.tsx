'use client'

import { FileCode } from 'lucide-react'
import { lazy, useState } from 'react'
import { Deferred } from '../widgets/deferred.tsx'
import { IconButton } from '../widgets/icon-button.tsx'

const WorkflowEditor = lazy(async () => ({
  default: (await import('./workflow-editor.tsx')).WorkflowEditor,
}))

/** Opens the workflow file of dev mode. */
export function WorkflowEditorButton() {
  const [isOpen, setOpen] = useState(false)
  return (
    <>
      <IconButton
        label="Edit workflow"
        icon={FileCode}
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
      />
      {isOpen && (
        <Deferred fallback={null}>
          <WorkflowEditor onClose={() => setOpen(false)} />
        </Deferred>
      )}
    </>
  )
}
