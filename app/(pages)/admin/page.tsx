export { AdminPage as default } from '../../_chat/admin/admin-page.tsx'
