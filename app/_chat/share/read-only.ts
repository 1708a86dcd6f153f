import { createContext, use } from 'react'

export const ReadOnlyContext = createContext(false)

/** Whether this is someone's shared chat, in which nothing can be sent, edited or decided. */
export function useIsReadOnly(): boolean {
  return use(ReadOnlyContext)
}
