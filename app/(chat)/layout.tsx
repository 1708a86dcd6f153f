import type { ReactNode } from 'react'
import { ChatApp } from '../_chat/shell/chat-app.tsx'

/** The app lives in the layout, so that a streaming answer outlasts a change of address. */
export default function ChatLayout({ children }: { children: ReactNode }) {
  return (
    <>
      <ChatApp />
      {children}
    </>
  )
}
