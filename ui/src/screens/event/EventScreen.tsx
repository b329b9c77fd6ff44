import { Code, Stack } from "@mantine/core";
import { useAsk } from "@/backend/queries";
import type { EventStory, EventView } from "@/backend/types";
import { DialogButton } from "@/shared/actions";
import { EVENT } from "@/shared/columns";
import { Loaded } from "@/shared/feedback";
import { counted, figure } from "@/shared/format";
import { Facts, Page, Section } from "@/shared/layout";
import { EventLink, LinkButton } from "@/shared/links";
import { type Column, Table } from "@/shared/Table";
import { AdjustDialog } from "./AdjustDialog";

const { received, delivery, occurred, quantity } = EVENT;

export function EventScreen({ id }: { id: string }) {
  const lineage = <LinkButton to={{ screen: "lineage", id }}>Show lineage</LinkButton>;
  return (
    <Page back title={`Event ${id}`} actions={lineage}>
      <Loaded from={useAsk("event", { id })}>
        {(stories) =>
          stories.map((it) => <Story key={`${it.event.source}/${it.event.sub_account}`} {...it} />)
        }
      </Loaded>
    </Page>
  );
}

function Story({ event, repeats, repeat_count, conflicts, adjustments }: EventStory) {
  const payload = useAsk("raw_payload", { at: event.position });
  const properties = Object.entries(event.properties).map((pair) => pair.join(": "));
  const list = (title: string, hint: string, rows: EventView[], columns: Column<EventView>[]) =>
    rows.length > 0 && (
      <Section title={title} hint={hint}>
        <Table rows={rows} columns={columns} />
      </Section>
    );
  const onlySome =
    repeat_count > repeats.length ? ` These are the first ${figure(repeats.length)}.` : "";
  const adjust = (
    <DialogButton dialog={(close) => <AdjustDialog event={event} close={close} />}>
      Adjust…
    </DialogButton>
  );
  return (
    <Stack gap="lg" mb="xl">
      <Section title="Usage" actions={event.corrects === null && adjust}>
        <Facts
          of={{
            Source: event.source,
            Account: event.account,
            "Sub-account": event.sub_account,
            Metric: event.metric,
            Quantity: quantity.cell(event),
            Occurred: occurred.cell(event),
            Corrects: event.corrects && <EventLink id={event.corrects} />,
            Properties: properties.join("\n") || null,
          }}
        />
      </Section>
      <Section title="First acceptance">
        <Facts
          of={{
            Received: received.cell(event),
            "Came in": delivery.cell(event),
            "Checksum of its meaning": <Code>{event.checksum}</Code>,
          }}
        />
      </Section>
      <Section title="Raw payload">
        <Loaded from={payload}>
          {(text) => (
            <Code block className="prose">
              {text.trimEnd()}
            </Code>
          )}
        </Loaded>
      </Section>
      {list(
        counted(repeat_count, "repeat"),
        `It came again with the same meaning, and was not counted again.${onlySome}`,
        repeats,
        [received, delivery],
      )}
      {list("Conflicting versions", "The same id came with another meaning.", conflicts, [
        received,
        delivery,
        occurred,
        quantity,
      ])}
      {list("Adjustments", "Each adds its quantity to this event.", adjustments, [
        EVENT.id,
        received,
        delivery,
        quantity,
      ])}
    </Stack>
  );
}
