import { Divider, SegmentedControl } from "@mantine/core";
import { useState } from "react";
import { useAsk } from "@/backend/queries";
import { Loaded } from "@/shared/feedback";
import { Empty, Page } from "@/shared/layout";
import { LinkButton } from "@/shared/links";
import { Health } from "./Health";
import { Server } from "./Server";

const SPANS = ["30", "90", "365"].map((value) => ({ value, label: `${value} days` }));

export function SourcesScreen() {
  const [span, setSpan] = useState("90");
  const days = Number(span);
  return (
    <Page
      title="Sources"
      hint="How usage arrives, by the day of its arrival."
      actions={<SegmentedControl data={SPANS} value={span} onChange={setSpan} />}
    >
      <Server />
      <Divider color="var(--line)" />
      <Loaded from={useAsk("source_health", { days })}>
        {(sources) =>
          sources.length > 0 ? (
            sources.map((it) => <Health key={it.source} health={it} span={days} />)
          ) : (
            <Empty
              title="No usage has arrived yet"
              hint="Import a file, or switch the server on and give a token to your developers."
              actions={<LinkButton to={{ screen: "import" }}>Import usage</LinkButton>}
            />
          )
        }
      </Loaded>
    </Page>
  );
}
