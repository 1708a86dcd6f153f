'use client'

import { useEffect, useRef, useState } from 'react'
import type { Approval } from '../../../lib/protocol/waiting.ts'
import { requestJson } from '../api.ts'
import { onChange } from '../changes.ts'
import { Empty, Loaded, PageFrame } from '../page-frame/page-frame.tsx'
import { t } from '../text/text.ts'
import { useRequest } from '../widgets/use-request.ts'
import { ApprovalItem } from './approval-item.tsx'

const pollMs = 5000

const load = () => requestJson<{ approvals: Approval[] }>('/api/approvals')

/** The calls that wait for this user's decision. */
export function ApprovalsPage() {
  const request = useRequest(load)
  const [settled, setSettled] = useState<{ ids: string[]; outcome?: string }>({ ids: [] })
  const status = useRef<HTMLParagraphElement>(null)
  useEffect(() => onChange(request.reload, pollMs), [request.reload])

  function settle(id: string, outcome: string) {
    setSettled(({ ids }) => ({ ids: [...ids, id], outcome }))
    status.current?.focus()
  }

  return (
    <PageFrame
      title={t('Approvals')}
      detail={t('What others have asked for and you may decide. Their chats stay private.')}
    >
      <div className="@container max-w-2xl space-y-4">
        <p
          ref={status}
          role="status"
          tabIndex={-1}
          className="text-sm font-medium outline-none empty:m-0"
        >
          {settled.outcome}
        </p>
        <Loaded request={request}>
          {({ approvals }) => {
            const open = approvals.filter(({ id }) => !settled.ids.includes(id))
            if (open.length === 0) return <Empty>{t('Nothing waits for your decision.')}</Empty>
            return open.map((approval) => (
              <ApprovalItem key={approval.id} approval={approval} onSettled={settle} />
            ))
          }}
        </Loaded>
      </div>
    </PageFrame>
  )
}
