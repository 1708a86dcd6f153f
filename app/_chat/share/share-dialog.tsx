import { useCallback, useRef, useState } from 'react'
import { Button } from '../../../components/ui/button.tsx'
import { DialogFooter } from '../../../components/ui/dialog.tsx'
import { Input } from '../../../components/ui/input.tsx'
import { api, chatPath, request, requestJson } from '../api.ts'
import { useChatContext, useConversation } from '../chat-context.tsx'
import { useSession } from '../session/session.ts'
import { t } from '../text/text.ts'
import { CopyButton } from '../widgets/copy-button.tsx'
import { Modal } from '../widgets/modal.tsx'
import { Problem } from '../widgets/problem.tsx'
import { useAction } from '../widgets/use-action.ts'
import { useRequest } from '../widgets/use-request.ts'

export default function ShareDialog({ onClose }: { onClose(): void }) {
  const { me } = useSession()
  const { chatId, messages } = useChatContext()
  const { isBusy } = useConversation()
  const { value: stored } = useRequest(useCallback(() => api.chat(chatId), [chatId]))
  /** The link that was made in this dialog, or null once the links are revoked. */
  const [link, setLink] = useState<string | null>()
  const { run, isPending, problem } = useAction()
  const createButton = useRef<HTMLButtonElement>(null)
  const path = `${chatPath(chatId)}/share`
  const isShared = link === undefined ? stored?.shared : link !== null

  async function create() {
    // The server shares the chat's current branch, and another tab may have chosen a different one.
    await api.changeChat(chatId, { branch: messages.at(-1)?.id })
    const { url } = await requestJson<{ url: string }>(path, { method: 'POST' })
    // Behind a proxy, the browser knows this site's name better than the server does.
    setLink(location.origin + new URL(url).pathname)
  }
  async function revoke() {
    await request(path, { method: 'DELETE' })
    setLink(null)
    setTimeout(() => createButton.current?.focus())
  }

  return (
    <Modal
      title={t('Share this chat')}
      detail={
        me.id === null
          ? t('Anyone who has the link and can use this server can read the chat and its files.')
          : t(
              'Whoever opens the link must sign in, and must be allowed to read every source in it.',
            )
      }
      onClose={onClose}
    >
      {link && (
        <div className="flex items-center gap-1">
          <Input
            readOnly
            autoFocus
            dir="ltr"
            aria-label={t('Link')}
            value={link}
            onFocus={({ target }) => target.select()}
          />
          <CopyButton label={t('Copy the link')} text={() => link} />
        </div>
      )}
      <p role="status" className="text-sm">
        {link === null
          ? t('The links to this chat no longer work.')
          : isShared && !link
            ? t('This chat is shared. Each link shows it as it was when that link was made.')
            : t('A link shows the chat as it is now. Later messages stay private.')}
      </p>
      {problem && <Problem text={problem} />}
      <DialogFooter>
        {isShared && (
          <Button variant="outline" onClick={() => isPending || run(revoke)}>
            {t('Revoke all links')}
          </Button>
        )}
        {link ? (
          <Button onClick={onClose}>{t('Done')}</Button>
        ) : (
          <Button ref={createButton} disabled={isBusy} onClick={() => isPending || run(create)}>
            {isBusy ? t('Waiting for the answer…') : t('Create link')}
          </Button>
        )}
      </DialogFooter>
    </Modal>
  )
}
