import { act } from "@/backend/queries";
import { call } from "@/backend/tauri";
import type { DocumentView } from "@/backend/types";
import { toDocument } from "@/shared/columns";
import { tell } from "@/shared/feedback";
import { nothingIssued } from "@/shared/IssueDialog";
import { DOCUMENT_KINDS } from "@/shared/labels";
import { go } from "@/shared/route";

export const reissues = ({ kind, concession }: DocumentView) =>
  kind === "cancellation" && !concession;

/** Issues it today, and shows what comes next. Doing so again issues nothing more. */
export async function issueCorrection(draft: DocumentView): Promise<void> {
  const result = await act("finalize", { request: { draft: draft.id } });
  if (result.held.length + result.not_due > 0) throw nothingIssued(result);
  const successor = reissues(draft) ? await draftAnew(draft) : undefined;
  const [number] = result.issued;
  if (number) tell(`Issued ${number}`, successor && `This draft replaces ${draft.corrects}.`);
  go(toDocument(successor ?? draft));
}

async function draftAnew({ id, period }: DocumentView): Promise<DocumentView | undefined> {
  await act("run", { period });
  const { documents } = await call("trace", { id, page: 1 });
  return documents.find((it) => it.status === "draft" && !DOCUMENT_KINDS[it.kind].credits);
}
