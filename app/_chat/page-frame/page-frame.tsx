import { MessageSquare } from 'lucide-react'
import { type ReactNode, useId } from 'react'
import { Button } from '../../../components/ui/button.tsx'
import { Skeleton } from '../../../components/ui/skeleton.tsx'
import { basePath, withBasePath } from '../api.ts'
import { Account } from '../session/account.tsx'
import { useSession } from '../session/session.ts'
import { t } from '../text/text.ts'
import { ThemeSwitch } from '../theme/theme-switch.tsx'
import { Problem } from '../widgets/problem.tsx'
import { Brand } from './brand.tsx'
import { pageLinks } from './page-links.ts'

interface TitledProps {
  title: string
  /** A sentence under the title. */
  detail?: string
  /** Buttons beside the title. */
  actions?: ReactNode
  children: ReactNode
}

const column = 'mx-auto w-full max-w-5xl px-4 sm:px-6'

/** What the pages beside the chat have around them. Their routes are in `app/(pages)`. */
export function PageFrame({ title, detail, actions, children }: TitledProps) {
  const { config } = useSession()
  return (
    <>
      <title>{`${title} · ${config.title}`}</title>
      <header className="border-b bg-sidebar">
        <div className={`${column} flex flex-wrap items-center gap-x-6`}>
          <div className="flex h-14 min-w-0 items-center max-md:flex-1 md:max-w-56">
            <Brand as="span" />
          </div>
          <Tabs />
          <div className="flex max-w-3/5 items-center gap-2 md:max-w-72">
            <div className="max-lg:hidden">
              <ThemeSwitch />
            </div>
            <Account />
          </div>
        </div>
      </header>
      <main className={`${column} space-y-10 pt-8 pb-16`}>
        <Heading detail={detail} actions={actions}>
          <h1 className="text-2xl font-semibold tracking-tight">{title}</h1>
        </Heading>
        {children}
      </main>
    </>
  )
}

function Tabs() {
  const { me } = useSession()
  const links = [{ path: '/', label: t('Chat'), icon: MessageSquare }, ...pageLinks(me)]
  return (
    <nav
      aria-label={t('Pages')}
      className="-mb-px flex overflow-x-auto text-sm max-md:order-last max-md:w-full md:flex-1"
    >
      {links.map(({ path, label, icon: Icon }) => (
        <a
          key={path}
          href={path === '/' ? basePath || path : withBasePath(path)}
          aria-current={location.pathname === withBasePath(path) ? 'page' : undefined}
          className="flex h-11 shrink-0 items-center gap-2 border-b-2 border-transparent px-3 font-medium text-muted-foreground -outline-offset-2 hover:text-foreground aria-[current]:border-primary aria-[current]:text-foreground md:h-14"
        >
          <Icon className="size-4 max-sm:hidden" aria-hidden />
          {label}
        </a>
      ))}
    </nav>
  )
}

function Heading({ detail, actions, children }: Omit<TitledProps, 'title'>) {
  return (
    <div className="flex flex-wrap items-end justify-between gap-x-6 gap-y-3">
      <div className="min-w-0">
        {children}
        {detail && <p className="mt-1 text-sm text-muted-foreground">{detail}</p>}
      </div>
      {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
    </div>
  )
}

/** A titled part of a page. */
export function Section({ title, detail, actions, children }: TitledProps) {
  const id = useId()
  return (
    <section aria-labelledby={id} className="space-y-4">
      <Heading detail={detail} actions={actions}>
        <h2 id={id} className="text-lg font-semibold tracking-tight">
          {title}
        </h2>
      </Heading>
      {children}
    </section>
  )
}

/** Stands where a list would be, and says why it is empty. */
export function Empty({ children }: { children: ReactNode }) {
  return (
    <p role="status" className="rounded-xl border p-8 text-center text-sm text-muted-foreground">
      {children}
    </p>
  )
}

interface LoadedProps<T> {
  /** What `useRequest` returns. */
  request: { value?: T; problem?: string; reload(): void }
  children(value: T): ReactNode
}

/** Draws what a request has given, a placeholder until then, and why it failed if it did. */
export function Loaded<T>({ request: { value, problem, reload }, children }: LoadedProps<T>) {
  return (
    <>
      {problem && (
        <Problem text={problem}>
          <Button size="sm" variant="outline" onClick={reload}>
            {t('Try again')}
          </Button>
        </Problem>
      )}
      {value !== undefined ? children(value) : !problem && <Skeleton className="h-32 rounded-xl" />}
    </>
  )
}
