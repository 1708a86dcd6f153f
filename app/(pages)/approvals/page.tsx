export { ApprovalsPage as default } from '../../_chat/approvals/approvals-page.tsx'
