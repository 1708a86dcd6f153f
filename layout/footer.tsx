import { useChatUI } from 'flowhost/ui'

/** Shown under the message box. */
export default function Footer() {
  const { t } = useChatUI()
  return (
    <p className="text-center text-xs text-muted-foreground">
      {t('Answers can be wrong. Check the sources for anything that matters.')}
    </p>
  )
}
