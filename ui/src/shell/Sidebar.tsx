import {
  Badge,
  Box,
  Group,
  Text,
  UnstyledButton,
  useComputedColorScheme,
  useMantineColorScheme,
} from "@mantine/core";
import {
  Activity,
  BookCheck,
  CalendarDays,
  FolderOpen,
  Import,
  Inbox,
  type LucideIcon,
  ScrollText,
  SunMoon,
  Waypoints,
} from "lucide-react";
import type { ReactNode } from "react";
import { enter } from "@/backend/queries";
import { call } from "@/backend/tauri";
import type { Overview, SessionView } from "@/backend/types";
import { complain } from "@/shared/feedback";
import { figure, fileName } from "@/shared/format";
import { href, type Route, useRoute } from "@/shared/route";

type Place = { label: string; icon: LucideIcon; to: Route; also?: Route["screen"][] };

const PLACES: Place[] = [
  { label: "Periods", icon: CalendarDays, to: { screen: "periods" }, also: ["period", "document"] },
  { label: "Alerts", icon: Inbox, to: { screen: "alerts" } },
  { label: "Month end", icon: BookCheck, to: { screen: "monthEnd" } },
  { label: "Import", icon: Import, to: { screen: "import" } },
  { label: "Sources", icon: Activity, to: { screen: "sources" } },
  { label: "Lineage", icon: Waypoints, to: { screen: "lineage" }, also: ["event"] },
  { label: "Audit log", icon: ScrollText, to: { screen: "audit" } },
];

export function Sidebar({ session, overview }: { session: SessionView; overview?: Overview }) {
  const { screen } = useRoute();
  const { toggleColorScheme } = useMantineColorScheme();
  const isDark = useComputedColorScheme() === "dark";
  const openAlerts = overview?.periods.reduce((sum, it) => sum + it.open_alerts, 0) ?? 0;
  return (
    <nav>
      <Box px={10} pt={10} pb="md">
        <Text fw={600} lineClamp={2}>
          {overview?.company ?? "Einmal"}
        </Text>
        <Text c="dimmed" fz={12} truncate title={session.books ?? ""}>
          {session.is_demo ? "Demo books" : fileName(session.books ?? "")}
        </Text>
      </Box>
      {PLACES.map(({ label, icon, to, also = [] }) => (
        <a
          key={label}
          className="item"
          href={href(to)}
          aria-current={[to.screen, ...also].includes(screen)}
        >
          <Entry icon={icon} label={label}>
            {to.screen === "alerts" && openAlerts > 0 && (
              <Badge color="orange">{figure(openAlerts)}</Badge>
            )}
          </Entry>
        </a>
      ))}
      <UnstyledButton className="item" mt="auto" onClick={toggleColorScheme}>
        <Entry icon={SunMoon} label={isDark ? "Light theme" : "Dark theme"} />
      </UnstyledButton>
      <UnstyledButton
        className="item"
        onClick={() => call("leave_books", {}).then(enter, complain)}
      >
        <Entry icon={FolderOpen} label="Switch books" />
      </UnstyledButton>
    </nav>
  );
}

function Entry(props: { icon: LucideIcon; label: string; children?: ReactNode }) {
  return (
    <Group gap={10} wrap="nowrap">
      <props.icon size={16} color="var(--mantine-color-dimmed)" />
      <Text fw={500} flex={1}>
        {props.label}
      </Text>
      {props.children}
    </Group>
  );
}
