import { Search } from 'lucide-react'
import type { Ref } from 'react'
import { Input } from '../../../components/ui/input.tsx'
import type { DocumentList } from '../../../lib/protocol/people.ts'
import { Empty, Loaded } from '../page-frame/page-frame.tsx'
import { Pager } from '../page-frame/paging.tsx'
import { formatNumber } from '../text/format.ts'
import { t } from '../text/text.ts'
import { Choices } from '../widgets/choices.tsx'
import { type Changes, DocumentGroups } from './document-groups.tsx'
import { longestFilter } from './documents.ts'
import type { Documents } from './use-documents.ts'

const totalOf = ({ indexed, reading, skipped }: DocumentList['counts']): number =>
  indexed + reading + skipped

interface DocumentBrowserProps {
  documents: Documents
  changes?: Changes
  ref?: Ref<HTMLElement>
}

/** The filters, and the documents that pass them. */
export function DocumentBrowser({ documents, changes, ref }: DocumentBrowserProps) {
  const { request, pager, filter, setFilter, status, setStatus } = documents
  const counts = request.value?.counts
  const option = (value: typeof status, name: string) => ({
    value,
    label: (
      <>
        {name}{' '}
        <span className="text-xs font-normal text-muted-foreground tabular-nums">
          {counts && formatNumber(value ? counts[value] : totalOf(counts))}
        </span>
      </>
    ),
  })

  return (
    <section ref={ref} aria-label={t('Documents')} tabIndex={-1} className="space-y-4 outline-none">
      <div className="grid gap-3 md:flex md:justify-between">
        <div className="relative md:w-72">
          <Search className="absolute start-3 top-2.5 size-4 text-muted-foreground" aria-hidden />
          <Input
            type="search"
            aria-label={t('Filter by name')}
            placeholder={t('Filter by name')}
            maxLength={longestFilter}
            value={filter}
            onChange={(event) => setFilter(event.target.value)}
            className="ps-9"
          />
        </div>
        <Choices
          label={t('State')}
          value={status}
          onChange={setStatus}
          options={[
            option(undefined, t('All')),
            option('indexed', t('Indexed')),
            option('reading', t('Being read')),
            option('skipped', t('Skipped')),
          ]}
        />
      </div>
      <Loaded request={request}>
        {(list) =>
          list.documents.length > 0 ? (
            <DocumentGroups documents={list.documents} changes={changes} />
          ) : (
            <Empty>
              {totalOf(list.counts) > 0
                ? t('No documents match.')
                : t('There are no documents yet.')}
            </Empty>
          )
        }
      </Loaded>
      <Pager {...pager} />
    </section>
  )
}
