import { Group } from "@mantine/core";
import { useAsk } from "@/backend/queries";
import type { DocumentDetail, Party } from "@/backend/types";
import { DialogButton } from "@/shared/actions";
import { DOCUMENT, LEDGER, toDocument } from "@/shared/columns";
import { ExportButtons } from "@/shared/exports";
import { Loaded, Warning } from "@/shared/feedback";
import { day, euros, figure, isZero, month } from "@/shared/format";
import { DOCUMENT_KINDS, documentName, documentState, isDue } from "@/shared/labels";
import { Facts, Page, Section } from "@/shared/layout";
import { DocumentLink, Link, LinkButton } from "@/shared/links";
import { Moment } from "@/shared/overview";
import { Table } from "@/shared/Table";
import { CorrectionFlow } from "./corrections/CorrectionFlow";
import { DisputeButton } from "./Dispute";
import { DraftButtons } from "./DraftButtons";
import { Holds } from "./Holds";
import { IssueButton } from "./IssueButton";
import { Lines } from "./Lines";
import { Pages } from "./Pages";

export function DocumentScreen({ id }: { id: string }) {
  return <Loaded from={useAsk("document", { id })}>{(it) => <Sheet detail={it} />}</Loaded>;
}

function Sheet({ detail }: { detail: DocumentDetail }) {
  const { document, buyer, corrections, postings } = detail;
  const { id, number, period, issuable_at, currency, dispute } = document;
  const perEuro = currency === "EUR" ? null : document.per_euro;
  const pages = useAsk("pages", { id });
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
              {!DOCUMENT_KINDS[document.kind].credits && (
                <InvoiceButtons invoice={detail} number={number} />
              )}
              <ExportButtons variant="filled" selection={{ number }} />
            </>
          )}
          <IssueButton draft={document} />
        </>
      }
    >
      <Holds draft={document} />
      {number && dispute && (
        <Warning title="The customer disputes this invoice">
          <Group justify="space-between">
            <span className="prose">{dispute}</span>
            <DisputeButton number={number} isDisputed />
          </Group>
        </Warning>
      )}
      <Facts
        of={{
          "Billed to": buyer ? address(buyer.party) : document.customer_name,
          "VAT id": buyer?.party.vat_id,
          Debtor: buyer?.debtor,
          "Order number": document.order_number,
          "Issue date": document.issued_on && day(document.issued_on),
          "Booked on": document.booked_on && day(document.booked_on),
          "Due on": document.due_on && day(document.due_on),
          "Can be issued from":
            issuable_at && !isDue(document) ? <Moment at={issuable_at} /> : null,
          "Exchange rate": perEuro && `1 EUR = ${figure(perEuro)} ${currency}`,
          "VAT in euros": perEuro && !isZero(document.tax) ? euros(document.tax_in_euros) : null,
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
      <Section title="Pages">
        <div className="desk">
          <Loaded from={pages}>{(pages) => <Pages pages={pages} />}</Loaded>
        </div>
      </Section>
    </Page>
  );
}

function InvoiceButtons({ invoice, number }: { invoice: DocumentDetail; number: string }) {
  const { document, creditable } = invoice;
  return (
    <>
      {!document.dispute && <DisputeButton number={number} isDisputed={false} />}
      <DialogButton
        disabled={document.cancelled_by !== null || creditable.every(isZero)}
        dialog={(close) => <CorrectionFlow invoice={invoice} number={number} close={close} />}
      >
        Correct…
      </DialogButton>
    </>
  );
}

function address({ name, street, postcode, city, country }: Party): string {
  return `${name}\n${street}, ${postcode} ${city}, ${country}`;
}
