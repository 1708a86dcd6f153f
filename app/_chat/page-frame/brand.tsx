import { useSession } from '../session/session.ts'

/** The logo, if there is one, and the title. */
export function Brand({ as: Title }: { as: 'h1' | 'span' }) {
  const { logo, title } = useSession().config
  return (
    <div className="flex min-w-0 items-center gap-2">
      {logo && <img src={logo} alt="" className="h-6 max-w-32 shrink-0 object-contain" />}
      <Title className="truncate text-sm font-semibold">{title}</Title>
    </div>
  )
}
