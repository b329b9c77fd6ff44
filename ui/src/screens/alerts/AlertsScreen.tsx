import { Box, Button, Group, Stack, Text, Title } from "@mantine/core";
import { useEffect, useState } from "react";
import { useAsk } from "@/backend/queries";
import type { Alert, Period } from "@/backend/types";
import { Loaded } from "@/shared/feedback";
import { money, month } from "@/shared/format";
import { ALERT_KINDS, ALERT_STATUSES } from "@/shared/labels";
import { Empty, Status } from "@/shared/layout";
import { LinkButton } from "@/shared/links";
import { PeriodSelect } from "@/shared/PeriodSelect";
import { go, HOME, href, type Route, redirect } from "@/shared/route";
import { AlertPane } from "./AlertPane";

const BATCH = 100;

export function AlertsScreen({ period, id }: { period?: Period; id?: string }) {
  const all = useAsk("alerts", { period: null });
  const alerts = all.data?.filter((it) => !period || it.period === period);
  const [shown, setShown] = useState(BATCH);
  const next = alerts?.find((it) => it.status === "open" && it.id !== id)?.id;
  const to = (id: string): Route => ({ screen: "alerts", period, id });

  // Pinned in the route, so that the alert stays in view once it is decided.
  useEffect(() => {
    if (!id && next) redirect({ screen: "alerts", period, id: next });
  }, [id, next, period]);

  return (
    <div className="inbox">
      <Stack className="scrolls" gap={2} px={10} py={20}>
        <Group justify="space-between" pl={10} mb="xs">
          <Title>Alerts</Title>
          <PeriodSelect
            orAll
            value={period}
            onChange={(period) => go({ screen: "alerts", period })}
          />
        </Group>
        {alerts?.slice(0, shown).map((alert) => (
          <a
            key={alert.id}
            className="item"
            href={href(to(alert.id))}
            aria-current={alert.id === id}
          >
            <Summary {...alert} />
          </a>
        ))}
        {alerts && alerts.length > shown && (
          <Button flex="none" onClick={() => setShown(shown + BATCH)}>
            Show more
          </Button>
        )}
      </Stack>
      <div key={id} className="scrolls">
        {id ? (
          <AlertPane id={id} next={next ? to(next) : undefined} />
        ) : (
          <Loaded from={all}>{() => !next && <AllClear />}</Loaded>
        )}
      </div>
    </div>
  );
}

function Summary({ customer_name, at_stake, currency, kind, period, status }: Alert) {
  return (
    <Box py={2}>
      <Group justify="space-between" wrap="nowrap" gap="xs">
        <Text fw={600} truncate>
          {customer_name}
        </Text>
        <Text className="figures" fw={600}>
          {money(at_stake, currency)}
        </Text>
      </Group>
      <Text c="dimmed">{ALERT_KINDS[kind]}</Text>
      <Group justify="space-between">
        <Text c="dimmed">{month(period)}</Text>
        <Status {...ALERT_STATUSES[status]} />
      </Group>
    </Box>
  );
}

function AllClear() {
  return (
    <Box p={28}>
      <Empty
        title="No open alerts"
        hint="Every run looks for usage that would be billed twice. What it finds waits here for your decision."
        actions={<LinkButton to={HOME}>See what is next</LinkButton>}
      />
    </Box>
  );
}
