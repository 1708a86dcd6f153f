import { useCallback, useEffect, useState } from 'react'
import type { ChatList } from '../../../lib/protocol/api.ts'
import { api } from '../api.ts'
import { onChange } from '../changes.ts'
import { useRequest } from '../widgets/use-request.ts'

const typingPauseMs = 150

/** Reads from the top each time, since every message reorders the list under any cursor. */
async function loadPages(q: string, pages: number): Promise<ChatList> {
  let list = await api.chats(q ? { q } : {})
  for (let page = 1; page < pages && list.nextCursor; page++) {
    const next = await api.chats({ ...(q && { q }), cursor: list.nextCursor })
    list = { ...next, chats: [...list.chats, ...next.chats] }
  }
  return list
}

/** The chats that match `search`. They are loaded again whenever they or `revision` change. */
export function useChatList(search: string, revision: string) {
  const [{ q, pages }, setQuery] = useState({ q: '', pages: 1 })
  useEffect(() => {
    if (search.trim() === q) return
    const timer = setTimeout(() => setQuery({ q: search.trim(), pages: 1 }), typingPauseMs)
    return () => clearTimeout(timer)
  }, [search, q])

  const load = useCallback(
    async () => ({ ...(await loadPages(q, pages)), q, revision }),
    [q, pages, revision],
  )
  const request = useRequest(load)
  useEffect(() => onChange(request.reload), [request.reload])
  return { ...request, showMore: () => setQuery({ q, pages: pages + 1 }) }
}
