import { Button } from '../../../components/ui/button.tsx'
import { t } from '../text/text.ts'
import { Modal } from '../widgets/modal.tsx'
import { KeyForm } from './key-form.tsx'
import { useSession } from './session.ts'
import { signIn } from './sign-in.ts'
import { useReturn } from './use-return.ts'

/** Asks again for credentials that the server has stopped taking. `code` names them. */
export default function LapseDialog({ code, onClose }: { code: string; onClose(): void }) {
  const { me } = useSession()
  useReturn(({ id }) => (id === me.id ? onClose() : location.reload()))

  if (code === 'api_key_required') {
    return (
      <Modal
        title={t('Enter the API key')}
        detail={t('The server’s key has changed. What you typed is kept.')}
        onClose={onClose}
      >
        <KeyForm onAccepted={onClose} />
      </Modal>
    )
  }
  return (
    <Modal
      title={t('Your session has ended')}
      detail={t('Sign in again to go on. What you typed is kept.')}
      onClose={onClose}
    >
      <Button onClick={() => (code === 'sign_in_required' ? signIn() : location.reload())}>
        {t('Sign in')}
      </Button>
    </Modal>
  )
}
