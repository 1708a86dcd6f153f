import { ChevronLeft, ChevronRight } from 'lucide-react'
import type { UIMessage } from '../../../lib/protocol/message.ts'
import { useConversation } from '../chat-context.tsx'
import { IconButton } from '../widgets/icon-button.tsx'

/** Steps through the edits of a question, or the attempts at an answer. */
export function BranchSwitcher({ id, branches }: { id: UIMessage['id']; branches: string[] }) {
  const { conversation, isBusy } = useConversation()
  const index = branches.indexOf(id)
  const step = (to: string | undefined) => ({
    className: 'w-6',
    disabled: isBusy || to === undefined,
    onClick: () => to && conversation.attempt(() => conversation.selectBranch(to)),
  })
  return (
    <div className="flex items-center text-xs text-muted-foreground tabular-nums">
      <IconButton label="Previous branch" icon={ChevronLeft} {...step(branches[index - 1])} />
      <span className="px-0.5">
        {index + 1} / {branches.length}
      </span>
      <IconButton label="Next branch" icon={ChevronRight} {...step(branches[index + 1])} />
    </div>
  )
}
