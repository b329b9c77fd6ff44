import { Pagination, Text } from "@mantine/core";
import { useState } from "react";
import { useAsk } from "@/backend/queries";
import type { AlertDetail } from "@/backend/types";
import { Loaded } from "@/shared/feedback";
import { figure, money, month } from "@/shared/format";
import { ALERT_KINDS, ALERT_STATUSES } from "@/shared/labels";
import { Facts, Page, Section } from "@/shared/layout";
import { DocumentLink, Link, LinkButton } from "@/shared/links";
import type { Route } from "@/shared/route";
import { Comparison } from "./Comparison";
import { Decide } from "./Decide";
import { Outcome } from "./Outcome";
import { Sides } from "./Sides";

export function AlertPane({ id, next }: { id: string; next?: Route }) {
  return (
    <Loaded from={useAsk("alert", { id })}>
      {(detail) => <Evidence key={detail.alert.evidence} detail={detail} next={next} />}
    </Loaded>
  );
}

function Evidence({ detail, next }: { detail: AlertDetail; next?: Route }) {
  const { alert, groups, group_count } = detail;
  const { proven, same_key, one_run } = alert.diagnosis_detail;
  const [nth, setNth] = useState(1);
  const group = groups[nth - 1];
  const invoices = alert.documents.map((number) => (
    <div key={number}>
      <DocumentLink number={number} />
    </div>
  ));
  return (
    <Page
      title={alert.customer_name}
      tag={ALERT_STATUSES[alert.status]}
      hint={
        <>
          {ALERT_KINDS[alert.kind]} · {alert.metric_name} ·{" "}
          <Link to={{ screen: "period", period: alert.period }}>{month(alert.period)}</Link>
        </>
      }
      actions={<LinkButton to={{ screen: "lineage", id: alert.id }}>Show lineage</LinkButton>}
    >
      <Text>{alert.diagnosis}</Text>
      <Facts
        of={{
          "At stake, net": <b>{money(alert.at_stake, alert.currency)}</b>,
          Evidence: proven ? "Proven" : "Suspected",
          ...(group && {
            "Event ids": same_key ? "The same" : "Different",
            Deliveries: one_run ? "One" : "Several",
          }),
          "Billed on": invoices.length > 0 ? invoices : "Not yet invoiced",
        }}
      />
      {alert.status !== "open" && <Outcome detail={detail} next={next} />}
      {group && (
        <Section
          title={group_count > 1 ? `Case ${nth} of ${figure(group_count)}` : "The records"}
          actions={
            <Pagination hideWithOnePage total={groups.length} value={nth} onChange={setNth} />
          }
        >
          <Comparison kind={alert.kind} group={group} />
        </Section>
      )}
      {alert.overlap && <Sides overlap={alert.overlap} sides={detail.sides} />}
      {alert.status === "open" && <Decide detail={detail} group={group} />}
    </Page>
  );
}
