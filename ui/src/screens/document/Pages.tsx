import { Stack, Text } from "@mantine/core";

/** As images, so that nothing in a page can act as markup. */
export function Pages({ pages }: { pages: string[] }) {
  if (pages.length === 0) {
    return <Text c="dimmed">The pages appear once the missing data is filled in.</Text>;
  }
  return (
    <Stack align="center" gap="sm">
      {[...pages.entries()].map(([at, svg]) => (
        <img
          key={at}
          className="sheet"
          alt={`Page ${at + 1} of ${pages.length}`}
          src={`data:image/svg+xml,${encodeURIComponent(svg)}`}
        />
      ))}
    </Stack>
  );
}
