import { parse, serialize, type SerializeOptions } from 'cookie'

/** The longest life that browsers grant. */
const maxAge = 400 * 24 * 60 * 60

export function readCookie(request: Request, name: string): string | undefined {
  const header = request.headers.get('cookie')
  return header ? parse(header)[name] : undefined
}

/** A `Set-Cookie` value that scripts cannot read and other sites cannot post with. */
export function writeCookie(
  request: Request,
  name: string,
  value: string,
  options?: SerializeOptions,
): string {
  const secure = request.headers.get('x-forwarded-proto')?.startsWith('https') ?? false
  return serialize(name, value, {
    httpOnly: true,
    sameSite: 'lax',
    path: '/',
    maxAge,
    secure,
    ...options,
  })
}
