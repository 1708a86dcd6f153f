'use client'

import { PageFrame } from '../page-frame/page-frame.tsx'
import { useSession } from '../session/session.ts'
import { t } from '../text/text.ts'
import { DocumentBrowser } from './document-browser.tsx'
import { ManagedLibrary } from './managed-library.tsx'
import { useDocuments } from './use-documents.ts'

export function LibraryPage() {
  const { me } = useSession()
  const documents = useDocuments()
  return (
    <PageFrame title={t('Library')} detail={t('The documents that your answers can draw on.')}>
      {me.admin ? (
        <ManagedLibrary documents={documents} />
      ) : (
        <DocumentBrowser documents={documents} />
      )}
    </PageFrame>
  )
}
