import { useState } from 'react'
import { recall, remember } from '../browser-storage.ts'
import { useMediaQuery } from '../widgets/use-media-query.ts'

export interface SidebarState {
  /** On a narrow screen the sidebar slides over the chat instead of standing beside it. */
  isDrawer: boolean
  isOpen: boolean
  setOpen(isOpen: boolean): void
}

export function useSidebar(): SidebarState {
  const isDrawer = useMediaQuery('(max-width: 47.99rem)')
  const [isDrawerOpen, setDrawerOpen] = useState(false)
  const [isDocked, setDocked] = useState(() => recall('localStorage', 'sidebar') !== 'closed')
  if (isDrawer) return { isDrawer, isOpen: isDrawerOpen, setOpen: setDrawerOpen }
  return {
    isDrawer,
    isOpen: isDocked,
    setOpen(isOpen) {
      setDocked(isOpen)
      remember('localStorage', 'sidebar', isOpen ? '' : 'closed')
    },
  }
}
