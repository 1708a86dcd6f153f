import { useEffect, useState } from 'react'
import type { DocumentList, LibraryDocument } from '../../../lib/protocol/people.ts'
import { usePaged } from '../page-frame/paging.tsx'

const pageSize = 50
const typingPauseMs = 200
const pollMs = 1500

/** A page of the library, which is loaded again for as long as a file in it is being read. */
export function useDocuments() {
  const [filter, setFilter] = useState('')
  const [status, setStatus] = useState<LibraryDocument['status']>()
  const [q, setQ] = useState('')
  useEffect(() => {
    const timer = setTimeout(() => setQ(filter.trim()), typingPauseMs)
    return () => clearTimeout(timer)
  }, [filter])

  const query = { limit: String(pageSize), q, ...(status && { status }) }
  const { request, pager } = usePaged<DocumentList>('/api/documents', query)
  const { value: list, reload } = request
  useEffect(() => {
    if (!list?.counts.reading && !list?.documents.some(({ pages }) => pages)) return
    const timer = setTimeout(reload, pollMs)
    return () => clearTimeout(timer)
  }, [list, reload])

  return { request, pager, filter, setFilter, status, setStatus }
}

export type Documents = ReturnType<typeof useDocuments>
