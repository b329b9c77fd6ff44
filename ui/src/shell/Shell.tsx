import { Center, Overlay, Title } from "@mantine/core";
import { useHotkeys } from "@mantine/hooks";
import { type ReactElement, useEffect, useState } from "react";
import { useAsk } from "@/backend/queries";
import { onFileDrop } from "@/backend/tauri";
import type { SessionView } from "@/backend/types";
import { AlertsScreen } from "@/screens/alerts/AlertsScreen";
import { AuditScreen } from "@/screens/audit/AuditScreen";
import { DocumentScreen } from "@/screens/document/DocumentScreen";
import { EventScreen } from "@/screens/event/EventScreen";
import { ImportScreen } from "@/screens/import/ImportScreen";
import { LineageScreen } from "@/screens/lineage/LineageScreen";
import { MonthEndScreen } from "@/screens/month-end/MonthEndScreen";
import { PeriodScreen } from "@/screens/period/PeriodScreen";
import { PeriodsScreen } from "@/screens/periods/PeriodsScreen";
import { SourcesScreen } from "@/screens/sources/SourcesScreen";
import { Loaded } from "@/shared/feedback";
import { OverviewContext } from "@/shared/overview";
import { go, href, type Route, useRoute } from "@/shared/route";
import { useAutoRun, useCatchingUp } from "./live";
import { Sidebar } from "./Sidebar";

export function Shell({ session }: { session: SessionView }) {
  const route = useRoute();
  const overview = useAsk("overview", {});
  useCatchingUp();
  useAutoRun(overview.data?.needs_run ?? false);
  useHotkeys([
    ["alt+ArrowLeft", () => history.back()],
    ["alt+ArrowRight", () => history.forward()],
  ]);
  // The inbox keeps its place in the list from one alert to the next.
  const page = route.screen === "alerts" ? route.screen : href(route);
  return (
    <div className="frame">
      <Sidebar session={session} overview={overview.data} />
      <main key={page}>
        <Loaded from={overview}>
          {(data) => <OverviewContext value={data}>{screen(route)}</OverviewContext>}
        </Loaded>
      </main>
      <DropTarget />
    </div>
  );
}

function screen(route: Route): ReactElement {
  switch (route.screen) {
    case "periods":
      return <PeriodsScreen />;
    case "period":
      return <PeriodScreen {...route} />;
    case "alerts":
      return <AlertsScreen {...route} />;
    case "document":
      return <DocumentScreen {...route} />;
    case "lineage":
      return <LineageScreen {...route} />;
    case "event":
      return <EventScreen {...route} />;
    case "import":
      return <ImportScreen {...route} />;
    case "sources":
      return <SourcesScreen />;
    case "monthEnd":
      return <MonthEndScreen {...route} />;
    case "audit":
      return <AuditScreen />;
  }
}

function DropTarget() {
  const [isOver, setOver] = useState(false);
  useEffect(() => onFileDrop(setOver, (paths) => go({ screen: "import", paths })), []);
  if (!isOver) return null;
  return (
    <Overlay fixed backgroundOpacity={0.7}>
      <Center h="100%">
        <Title c="white">Drop to see a preview</Title>
      </Center>
    </Overlay>
  );
}
