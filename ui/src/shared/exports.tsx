import type { ButtonProps } from "@mantine/core";
import { act } from "@/backend/queries";
import { choose } from "@/backend/tauri";
import type { Exported, Selection } from "@/backend/types";
import { ActionButton } from "./actions";
import { tell } from "./feedback";
import { counted, fileName } from "./format";

/** Asks for a folder, and says what was written there. */
export function exportTo(what: string, write: (folder: string) => Promise<Exported>) {
  return choose(`Folder for ${what}`, { pick: "folder" }, async (folder) => {
    const { files } = await write(folder);
    const names = files.length <= 2 ? files.map(fileName) : [];
    tell(
      `Exported ${counted(files.length, `${what} file`)}`,
      [...names, `in ${folder}`].join("\n"),
    );
  });
}

export function XRechnungButton({ selection, ...props }: ButtonProps & { selection: Selection }) {
  const run = () =>
    exportTo("XRechnung", (folder) => act("export_xrechnung", { selection, folder }));
  return (
    <ActionButton run={run} {...props}>
      Export XRechnung…
    </ActionButton>
  );
}
