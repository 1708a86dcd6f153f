import { dispatch } from '@/lib/server/dispatch.ts'

// Every method reaches the API, so that a wrong one is refused with a reason.
export {
  dispatch as DELETE,
  dispatch as GET,
  dispatch as HEAD,
  dispatch as OPTIONS,
  dispatch as PATCH,
  dispatch as POST,
  dispatch as PUT,
}
