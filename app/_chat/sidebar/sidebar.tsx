import { Search, SquarePen } from 'lucide-react'
import { useState } from 'react'
import { Button } from '../../../components/ui/button.tsx'
import { Skeleton } from '../../../components/ui/skeleton.tsx'
import { withBasePath } from '../api.ts'
import { pageLinks } from '../page-frame/page-links.ts'
import { Account } from '../session/account.tsx'
import { useSession } from '../session/session.ts'
import type { Navigation } from '../shell/use-navigation.ts'
import { t } from '../text/text.ts'
import { ThemeSwitch } from '../theme/theme-switch.tsx'
import { ChatRow } from './chat-row.tsx'
import { groupByAge } from './group-by-age.ts'
import { useChatList } from './use-chat-list.ts'

const row =
  'flex h-9 w-full items-center gap-2.5 rounded-lg px-2.5 transition-colors hover:bg-accent'
const note = 'px-2.5 pt-5 text-muted-foreground'

export function Sidebar({ navigation }: { navigation: Navigation }) {
  const { me } = useSession()
  return (
    <aside className="flex w-66 shrink-0 flex-col border-e bg-sidebar text-sm">
      <Chats navigation={navigation} />
      <div className="space-y-0.5 border-t p-2.5">
        <nav aria-label={t('Pages')}>
          {pageLinks(me).map(({ path, label, icon: Icon }) => (
            <a key={path} href={withBasePath(path)} className={row}>
              <Icon className="size-4 text-muted-foreground" aria-hidden />
              {label}
            </a>
          ))}
        </nav>
        <Account />
        <ThemeSwitch />
      </div>
    </aside>
  )
}

function Chats({ navigation }: { navigation: Navigation }) {
  const [search, setSearch] = useState('')
  const revision = `${navigation.phase === 'new'} ${navigation.isBusy}`
  const { value: list, problem, reload, showMore } = useChatList(search, revision)

  return (
    <nav aria-label={t('Chats')} className="flex min-h-0 flex-1 flex-col">
      <div className="space-y-0.5 px-2.5 pt-2.5">
        <button type="button" onClick={() => navigation.open()} className={`${row} font-medium`}>
          <SquarePen className="size-4 text-primary" aria-hidden />
          {t('New chat')}
        </button>
        <label className={`${row} outline-ring focus-within:bg-background focus-within:outline-2`}>
          <Search className="size-4 shrink-0 text-muted-foreground" aria-hidden />
          <input
            type="search"
            aria-label={t('Search chats')}
            placeholder={t('Search chats')}
            value={search}
            onChange={(event) => setSearch(event.target.value)}
            className="w-full min-w-0 outline-none pointer-coarse:text-base"
          />
        </label>
      </div>

      <div className="relative mt-1 min-h-0 flex-1 overflow-y-auto px-2.5 pb-2">
        {!list && !problem && <Skeleton className="mx-2.5 mt-6 h-4 w-3/4" />}
        {list?.chats.length === 0 && (
          <p role="status" className={note}>
            {list.q ? t('No chats match.') : t('Your chats will appear here.')}
          </p>
        )}
        {groupByAge(list?.chats ?? []).map(([label, chats]) => (
          <section key={label}>
            <h2 className={`${note} pb-1.5 text-xs font-medium`}>{label}</h2>
            <ul className="space-y-px">
              {chats.map((chat) => (
                <ChatRow key={chat.id} chat={chat} navigation={navigation} onChange={reload} />
              ))}
            </ul>
          </section>
        ))}
        {problem && <p className={`${note} pb-1`}>{t('Your chats could not be loaded.')}</p>}
        {(problem || list?.nextCursor) && (
          <Button variant="link" size="sm" className="px-2.5" onClick={problem ? reload : showMore}>
            {problem ? t('Load again') : t('Show more')}
          </Button>
        )}
      </div>
    </nav>
  )
}
