import { useState, useSyncExternalStore } from 'react'
import { recall, remember } from '../browser-storage.ts'

export interface SidebarState {
  /** On a narrow screen the sidebar slides over the chat instead of standing beside it. */
  isDrawer: boolean
  isOpen: boolean
  setOpen(isOpen: boolean): void
}

const narrow = '(max-width: 47.99rem)'

function onWidthChange(listener: () => void): () => void {
  const query = matchMedia(narrow)
  query.addEventListener('change', listener)
  return () => query.removeEventListener('change', listener)
}

export function useSidebar(): SidebarState {
  const isDrawer = useSyncExternalStore(onWidthChange, () => matchMedia(narrow).matches)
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
