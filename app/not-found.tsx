import { headers } from 'next/headers'
import { pageOptions } from '../lib/server/dispatch.ts'
import { Placard } from './_chat/widgets/placard.tsx'
import { pageText } from './_server/page-text.ts'

export default async function NotFound() {
  const request = await headers()
  const { basePath } = pageOptions(request)
  const { t } = await pageText(request)
  return (
    <main className="flex h-dvh">
      <title>{t('Page not found')}</title>
      <Placard title={t('Page not found')} detail={t('There is nothing at this address.')}>
        <a href={basePath || '/'} className="text-sm font-medium text-primary underline">
          {t('Go to the chat')}
        </a>
      </Placard>
    </main>
  )
}
