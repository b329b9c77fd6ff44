import { Button, type ButtonProps, Menu } from "@mantine/core";
import { ChevronDown } from "lucide-react";
import { act } from "@/backend/queries";
import { choose } from "@/backend/tauri";
import type { Exported, Format, Selection } from "@/backend/types";
import { ActionButton } from "./actions";
import { complain, tell } from "./feedback";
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

const FORMATS: Record<Format, string> = { ubl: "XRechnung", cii: "XRechnung (CII)", pdf: "PDF" };

export function ExportButtons({ selection, ...props }: ButtonProps & { selection: Selection }) {
  const save = (format: Format) =>
    exportTo(FORMATS[format], (folder) => act("export_documents", { selection, format, folder }));
  return (
    <>
      <ActionButton disabled={props.disabled} run={() => save("pdf")}>
        Export PDF…
      </ActionButton>
      <Button.Group>
        <ActionButton run={() => save("ubl")} {...props}>
          Export XRechnung…
        </ActionButton>
        <Menu position="bottom-end" shadow="md">
          <Menu.Target>
            <Button aria-label="Syntax of the XRechnung" px={6} {...props}>
              <ChevronDown size={14} />
            </Button>
          </Menu.Target>
          <Menu.Dropdown>
            <Menu.Item onClick={() => save("ubl").catch(complain)}>As UBL, the default…</Menu.Item>
            <Menu.Item onClick={() => save("cii").catch(complain)}>As CII…</Menu.Item>
          </Menu.Dropdown>
        </Menu>
      </Button.Group>
    </>
  );
}
