import { call, choose } from "@/backend/tauri";
import { ActionButton } from "./actions";
import { tell } from "./feedback";
import { go } from "./route";

export const startImport = (_: string, paths: string[]) => go({ screen: "import", paths });

async function saveExample(path: string) {
  await call("save_example_setup", { path });
  tell("Saved the example setup", `Change it in a text editor, and drop it here: ${path}`);
}

export function SetupButtons({ variant }: { variant?: "filled" }) {
  const example = { pick: "new_file", name: "setup.toml" } as const;
  return (
    <>
      <ActionButton
        variant={variant}
        run={() => choose("Choose a setup file", { pick: "file" }, startImport)}
      >
        Choose a setup file…
      </ActionButton>
      <ActionButton run={() => choose("Save the example setup", example, saveExample)}>
        Save an example…
      </ActionButton>
    </>
  );
}
