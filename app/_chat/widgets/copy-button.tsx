import { Check, Copy, type LucideIcon, X } from 'lucide-react'
import { useEffect, useState } from 'react'
import { t } from '../text/text.ts'
import { IconButton } from './icon-button.tsx'

async function copyText(text: string): Promise<void> {
  if (navigator.clipboard) return navigator.clipboard.writeText(text)
  // A page served without TLS has no clipboard API.
  const fill = (event: ClipboardEvent) => {
    event.clipboardData?.setData('text/plain', text)
    event.preventDefault()
  }
  document.addEventListener('copy', fill)
  const isCopied = document.execCommand('copy')
  document.removeEventListener('copy', fill)
  if (!isCopied) throw new Error('The browser refused to copy.')
}

export function CopyButton({ label, text }: { label: string; text: () => string }) {
  const [result, setResult] = useState<{ label: string; icon: LucideIcon }>()
  useEffect(() => {
    if (!result) return
    const timer = setTimeout(() => setResult(undefined), 2000)
    return () => clearTimeout(timer)
  }, [result])
  const copy = () =>
    copyText(text()).then(
      () => setResult({ label: t('Copied'), icon: Check }),
      () => setResult({ label: t('Could not copy'), icon: X }),
    )
  return <IconButton {...(result ?? { label, icon: Copy })} onClick={copy} />
}
