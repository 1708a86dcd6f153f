import { ChevronLeft, ChevronRight } from 'lucide-react'
import { use, useEffect, useRef } from 'react'
import type { UIMessage } from '../../../lib/protocol/message.ts'
import { useConversation } from '../chat-context.tsx'
import { t } from '../text/text.ts'
import { IconButton } from '../widgets/icon-button.tsx'
import { StayPutContext } from './scroller.tsx'

/** The arrow that was pressed goes with its message, so the same arrow of the next takes over. */
const pressed = new Map<UIMessage['id'], number>()

/** Steps through the edits of a question, or the attempts at an answer. */
export function BranchSwitcher({ id, branches }: { id: UIMessage['id']; branches: string[] }) {
  const { conversation, isBusy } = useConversation()
  const stayPut = use(StayPutContext)
  const group = useRef<HTMLDivElement>(null)
  const index = branches.indexOf(id)

  useEffect(() => {
    const step = pressed.get(id)
    if (!pressed.delete(id)) return
    const arrows = [...(group.current?.querySelectorAll<HTMLElement>('button:enabled') ?? [])]
    arrows.at(step === 1 ? -1 : 0)?.focus({ preventScroll: true })
  }, [id])

  function arrow(step: 1 | -1) {
    const to = branches[index + step]
    async function onClick() {
      if (to === undefined) return
      stayPut()
      pressed.set(to, step)
      if (!(await conversation.attempt(() => conversation.selectBranch(to)))) pressed.delete(to)
    }
    return { className: 'w-6 rtl:rotate-180', disabled: isBusy || to === undefined, onClick }
  }

  return (
    <div ref={group} className="flex items-center text-xs text-muted-foreground tabular-nums">
      <IconButton label={t('Previous branch')} icon={ChevronLeft} {...arrow(-1)} />
      <span className="px-0.5">
        {t('{number} / {total}', { number: index + 1, total: branches.length })}
      </span>
      <IconButton label={t('Next branch')} icon={ChevronRight} {...arrow(1)} />
    </div>
  )
}
