import { expectTypeOf } from 'vitest'
import { agent, createChatApp, oidc, trustedHeaders, type User } from '../../index.ts'

void createChatApp({
  auth: oidc({
    toUser: (user, claims) => (claims.site ? { ...user, site: String(claims.site) } : null),
  }),
  workflow(_, { user }) {
    expectTypeOf(user?.site).toEqualTypeOf<string | undefined>()
    return agent({})
  },
  access: {
    admins: (user) => user.site === 'Oslo',
    workflows: { default: (user) => user.groups?.includes('hr') },
  },
  routes: { 'GET /api/site': (_, { user }) => new Response(user?.site) },
})

void createChatApp({
  auth: async () => ({ id: 'ann', level: 3 }),
  workflows: {
    own(_, { user }) {
      expectTypeOf(user!.level).toBeNumber()
      expectTypeOf(user!.groups).toEqualTypeOf<User['groups']>()
      return agent({})
    },
  },
})

void createChatApp({
  auth: trustedHeaders({ id: 'x-user' }),
  workflow(_, { user }) {
    expectTypeOf(user).toExtend<User | null>()
    expectTypeOf(user!).not.toHaveProperty('level')
    return agent({})
  },
  // @ts-expect-error A rule cannot be async.
  access: { admins: async () => true },
})
