import { Button, Group, NativeSelect, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useMutation, useQueries } from "@tanstack/react-query";
import { useState } from "react";
import { act, question } from "@/backend/queries";
import type { FoundUsage, ReadOptions } from "@/backend/types";
import { Problem } from "@/shared/feedback";
import { counted, fileName } from "@/shared/format";
import { FilePreview } from "./FilePreview";
import { Report } from "./Report";

const UNANSWERED: ReadOptions = {
  source: null,
  columns: {},
  numbers: null,
  dates: null,
  sheet: null,
};

export function UsageImport({ found }: { found: FoundUsage["files"] }) {
  const [typedSource, setSource] = useState("");
  const [source] = useDebouncedValue(typedSource, 400);
  // Each file has its own answers: the next one may come from another computer.
  const [answers, setAnswers] = useState<Record<string, Partial<ReadOptions>>>({});
  const [shown, setShown] = useState(0);
  const files = found.map(([path, name]) => ({
    path,
    name: name ?? fileName(path),
    options: { ...UNANSWERED, ...answers[path], source: source.trim() || null },
  }));
  const importing = useMutation({ mutationFn: () => act("import_events", { files }) });
  const previews = useQueries({
    queries: importing.data ? [] : files.map((file) => question("preview", { file })),
  });
  if (importing.data) return <Report report={importing.data} />;

  const [file, preview] = [files[shown], previews[shown]];
  const troubled = previews.findIndex((it) => it.isError);
  const label = (name: string, at: number) =>
    `${name}${previews[at]?.isError ? " (needs you)" : ""}`;
  return (
    <>
      <Group align="end" gap="xs">
        <TextInput
          w={300}
          label="Source"
          description="For rows that name none. Use the same each time."
          placeholder="default"
          value={typedSource}
          onChange={(event) => setSource(event.target.value)}
        />
        {files.length > 1 && (
          <NativeSelect
            label="Preview of"
            data={files.map(({ name }, at) => ({ value: `${at}`, label: label(name, at) }))}
            value={shown}
            onChange={(event) => setShown(Number(event.target.value))}
          />
        )}
        {troubled >= 0 && !preview?.isError && (
          <Button onClick={() => setShown(troubled)}>Another file needs you</Button>
        )}
        <Button
          ml="auto"
          variant="filled"
          disabled={source !== typedSource || !previews.every((it) => it.isSuccess)}
          loading={importing.isPending}
          onClick={() => importing.mutate()}
        >
          Import {counted(files.length, "file")}
        </Button>
      </Group>
      <Problem failure={importing.error} />
      {file && preview && (
        <FilePreview
          name={file.name}
          preview={preview}
          answers={answers[file.path]}
          answer={(given) => setAnswers({ ...answers, [file.path]: given })}
        />
      )}
    </>
  );
}
