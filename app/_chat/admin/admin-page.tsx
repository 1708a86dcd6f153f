'use client'

import { Empty, PageFrame } from '../page-frame/page-frame.tsx'
import { useSession } from '../session/session.ts'
import { t } from '../text/text.ts'
import { RatedAnswers } from './rated-answers.tsx'
import { BackgroundRuns, FailedRuns } from './runs.tsx'
import { Schedules } from './schedules.tsx'
import { UsageSection } from './usage-section.tsx'

export function AdminPage() {
  const { me } = useSession()
  return (
    <PageFrame title={t('Admin')}>
      {me.admin ? (
        <>
          <UsageSection />
          <RatedAnswers />
          <FailedRuns />
          <BackgroundRuns />
          <Schedules />
        </>
      ) : (
        <Empty>{t('This page is for admins.')}</Empty>
      )}
    </PageFrame>
  )
}
