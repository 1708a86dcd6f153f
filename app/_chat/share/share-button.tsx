import { Share } from 'lucide-react'
import { useState } from 'react'
import { useConversation } from '../chat-context.tsx'
import { t } from '../text/text.ts'
import { Deferred } from '../widgets/deferred.tsx'
import { IconButton } from '../widgets/icon-button.tsx'
import { lazyPart } from '../widgets/lazy-part.tsx'

const ShareDialog = lazyPart(() => import('./share-dialog.tsx'))

export function ShareButton() {
  const { phase } = useConversation()
  const [isOpen, setOpen] = useState(false)
  if (phase !== 'open') return null
  return (
    <>
      <IconButton
        label={t('Share')}
        icon={Share}
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
      />
      {isOpen && (
        <Deferred fallback={null}>
          <ShareDialog onClose={() => setOpen(false)} />
        </Deferred>
      )}
    </>
  )
}
