import { SimpleGrid, Text } from "@mantine/core";
import { useAsk } from "@/backend/queries";
import { choose } from "@/backend/tauri";
import { ActionButton } from "@/shared/actions";
import { Loaded, Warning } from "@/shared/feedback";
import { counted, fileName } from "@/shared/format";
import { Empty, Page } from "@/shared/layout";
import { useOverview } from "@/shared/overview";
import { SetupButtons, startImport } from "@/shared/SetupButtons";
import { Deliveries } from "./Deliveries";
import { SetupImport } from "./SetupImport";
import { UsageImport } from "./UsageImport";

const isSetup = (path: string) => path.toLowerCase().endsWith(".toml");

export function ImportScreen({ paths }: { paths?: string[] }) {
  if (!paths) return <Choice />;
  const usage = paths.filter((path) => !isSetup(path));
  return (
    <Page back title="Import">
      {paths.filter(isSetup).map((path) => (
        <SetupImport key={path} path={path} />
      ))}
      {usage.length > 0 && <Usage paths={usage} />}
    </Page>
  );
}

function Usage({ paths }: { paths: string[] }) {
  return (
    <Loaded from={useAsk("usage_in", { paths })}>
      {({ files, skipped }) => (
        <>
          {skipped.length > 0 && (
            <Warning title={`${counted(skipped.length, "file")} of another kind will be left out`}>
              <Text lineClamp={3}>{skipped.map(fileName).join(", ")}</Text>
            </Warning>
          )}
          <UsageImport found={files} />
        </>
      )}
    </Loaded>
  );
}

function Choice() {
  const hasSetup = useOverview().company !== null;
  return (
    <Page title="Import" hint="Drop files or a folder anywhere on this window.">
      <SimpleGrid cols={2}>
        <Empty
          title="Usage"
          hint="CSV, Excel or JSON, as you have it. You see a preview first, and what is already in the books is not counted again."
          actions={
            <>
              <ActionButton
                variant={hasSetup ? "filled" : "default"}
                run={() => choose("Choose usage files", { pick: "files" }, startImport)}
              >
                Choose files…
              </ActionButton>
              <ActionButton
                run={() => choose("Choose a folder of usage", { pick: "folder" }, startImport)}
              >
                Choose a folder…
              </ActionButton>
            </>
          }
        />
        <Empty
          title="Setup"
          hint="A .toml file with your company, prices, customers and contracts. It adds and updates, and never deletes."
          actions={<SetupButtons variant={hasSetup ? undefined : "filled"} />}
        />
      </SimpleGrid>
      <Deliveries />
    </Page>
  );
}
