'use client'

import { createContext, type ReactNode, use, useEffect, useMemo } from 'react'
import { useConversation } from '../chat-context.tsx'
import { components, layout, useNames } from './registry.ts'

interface CustomComponents {
  /** Whether a component renders the part `data-<name>`. */
  has(name: string): boolean
}

const Context = createContext<CustomComponents>({ has: () => false })

const syncIntervalMs = 1500

export function CustomComponentsProvider({ children }: { children: ReactNode }) {
  const { devMode } = useConversation().config

  // Outside dev mode a sync makes no request, unless an earlier one failed.
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined
    let isMounted = true
    async function sync() {
      const again = devMode && !document.hidden
      await Promise.all([components.sync(again), layout.sync(again)])
      if (isMounted) timer = setTimeout(sync, syncIntervalMs)
    }
    void sync()
    return () => {
      isMounted = false
      clearTimeout(timer)
    }
  }, [devMode])

  const names = useNames(components)
  const value = useMemo(() => ({ has: (name: string) => names?.includes(name) ?? false }), [names])
  return <Context value={value}>{children}</Context>
}

export function useCustomComponents(): CustomComponents {
  return use(Context)
}
