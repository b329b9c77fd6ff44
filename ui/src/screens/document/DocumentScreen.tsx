import { useAsk } from "@/backend/queries";
import type { DocumentDetail, Party } from "@/backend/types";
import { DOCUMENT, LEDGER, toDocument } from "@/shared/columns";
import { XRechnungButton } from "@/shared/exports";
import { Loaded } from "@/shared/feedback";
import { day, month } from "@/shared/format";
import { IssueButton } from "@/shared/IssueDialog";
import { canBeIssued, documentName, documentState, isDue } from "@/shared/labels";
import { Facts, Page, Section } from "@/shared/layout";
import { DocumentLink, Link, LinkButton } from "@/shared/links";
import { Moment } from "@/shared/overview";
import { Table } from "@/shared/Table";
import { CorrectionButtons } from "./corrections/CorrectionButtons";
import { DraftButtons } from "./DraftButtons";
import { Holds } from "./Holds";
import { Lines } from "./Lines";

export function DocumentScreen({ id }: { id: string }) {
  return <Loaded from={useAsk("document", { id })}>{(it) => <Sheet detail={it} />}</Loaded>;
}

function Sheet({ detail }: { detail: DocumentDetail }) {
  const { document, buyer, corrections, postings } = detail;
  const { id, number, period, issuable_at } = document;
  return (
    <Page
      back
      title={documentName(document)}
      tag={documentState(document)}
      hint={
        <>
          {document.customer_name} · <Link to={{ screen: "period", period }}>{month(period)}</Link>
        </>
      }
      actions={
        <>
          <LinkButton to={{ screen: "lineage", id: number ?? id }}>Show lineage</LinkButton>
          {number === null ? (
            <DraftButtons draft={document} />
          ) : (
            <>
              <CorrectionButtons detail={detail} number={number} />
              <XRechnungButton variant="filled" selection={{ number }} />
            </>
          )}
          {canBeIssued(document) && <IssueButton draft={document} />}
        </>
      }
    >
      <Holds draft={document} />
      <Facts
        of={{
          "Billed to": buyer ? address(buyer.party) : document.customer_name,
          "VAT id": buyer?.party.vat_id,
          Debtor: buyer?.debtor,
          "Issue date": document.issued_on && day(document.issued_on),
          "Booked on": document.booked_on && day(document.booked_on),
          "Due on": document.due_on && day(document.due_on),
          "Can be issued from":
            issuable_at && !isDue(document) ? <Moment at={issuable_at} /> : null,
          Corrects: document.corrects && <DocumentLink number={document.corrects} />,
          "Cancelled by": document.cancelled_by && <DocumentLink number={document.cancelled_by} />,
          Reason: document.reason,
        }}
      />
      <Lines document={document} />
      {corrections.length > 0 && (
        <Section title="Corrections">
          <Table columns={Object.values(DOCUMENT)} rows={corrections} opens={toDocument} />
        </Section>
      )}
      {postings.length > 0 && (
        <Section title="Postings" hint={number === null && "Issuing will make these."}>
          <Table columns={LEDGER} rows={postings} />
        </Section>
      )}
    </Page>
  );
}

function address({ name, street, postcode, city, country }: Party): string {
  return `${name}\n${street}, ${postcode} ${city}, ${country}`;
}
