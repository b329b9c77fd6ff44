import { Button } from "@mantine/core";
import { useInfiniteQuery } from "@tanstack/react-query";

const PAGE = 100;

/** A list that starts with the newest, and a button that adds older rows. */
export function usePages<Row extends { id: number }>(
  key: unknown[],
  ask: (page: { before: number | null; limit: number }) => Promise<Row[]>,
) {
  const pages = useInfiniteQuery({
    queryKey: key,
    queryFn: ({ pageParam }) => ask({ before: pageParam, limit: PAGE }),
    initialPageParam: null as number | null,
    getNextPageParam: (rows) => rows[PAGE - 1]?.id,
  });
  const more = pages.hasNextPage && (
    <Button onClick={() => pages.fetchNextPage()} loading={pages.isFetchingNextPage}>
      Show older ones
    </Button>
  );
  return { data: pages.data?.pages.flat(), error: pages.error, more };
}
