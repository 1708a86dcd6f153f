import { useEffect, useEffectEvent, useRef, useState } from 'react'
import { recall, remember } from '../browser-storage.ts'
import { useConversation } from '../chat-context.tsx'
import { useAttachments } from './use-attachments.ts'

/** What is about to be sent. Its text outlasts a reload, and a refused message comes back. */
export function useDraft() {
  const { conversation, config, phase, isBusy } = useConversation()
  const key = `draft.${phase === 'new' ? 'new' : conversation.id}`
  const [text, setText] = useState(() => recall('sessionStorage', key) ?? '')
  const files = useAttachments(config.uploads.maxBytes)
  /** The person has asked to send, and an upload or the last answer has yet to finish. */
  const [isQueued, setQueued] = useState(false)

  const mustWait = isBusy || files.isUploading || phase === 'loading'
  const hasContent = text.trim() !== '' || files.uploads.length > 0 || files.isUploading

  // What was typed while the first message was on its way belongs to this chat, not the next new one.
  const previousKey = useRef(key)
  useEffect(() => {
    if (previousKey.current === key) return
    remember('sessionStorage', previousKey.current, '')
    remember('sessionStorage', key, text)
    previousKey.current = key
  }, [key, text])

  function write(value: string): void {
    setText(value)
    setQueued(false)
    remember('sessionStorage', key, value)
  }

  async function send(): Promise<void> {
    const parts = [
      ...files.uploads.map(({ url, type, name }) => ({
        type: 'file',
        url,
        mediaType: type,
        filename: name,
      })),
      ...(text.trim() ? [{ type: 'text', text: text.trim() }] : []),
    ]
    write('')
    files.clear()
    if (await conversation.attempt(() => conversation.send(parts))) return
    const typedSince = recall('sessionStorage', key)
    write(typedSince ? `${text}\n${typedSince}` : text)
    files.restore(files.attachments)
  }

  // A question about a file that was then refused would be answered without it.
  const sendQueued = useEffectEvent(() => {
    if (hasContent && !files.attachments.some(({ problem }) => problem)) void send()
    else setQueued(false)
  })
  useEffect(() => {
    if (!isQueued || mustWait) return
    const timer = setTimeout(() => sendQueued())
    return () => clearTimeout(timer)
  }, [isQueued, mustWait])

  function submit(): void {
    if (!hasContent) return
    if (mustWait) setQueued(true)
    else void send()
  }

  return { text, write, files, hasContent, isQueued, submit }
}
